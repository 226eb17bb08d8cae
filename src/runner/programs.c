#include "runner/programs.h"

#include <elf.h>
#include <fcntl.h>
#include <fts.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/paths.h"
#include "base/text.h"
#include "runner/launch.h"
#include "runner/watched.h"

enum { MOST_WRAPPER_BYTES = 4096 };

static gboolean is_script(const char *word, const char *previous)
{
    static const char ENDINGS[] = "\\.(py|sh|pl|rb|[cm]?js|ts|lua|php|R|jl|jar|wasm)$";
    static const char INTERPRETERS[] = "(^|/)((ba|da|z)?sh|python[\\d.]*|pypy3?|perl|ruby|node|lua)$";
    return g_regex_match_simple(ENDINGS, word, G_REGEX_RAW, 0) ||
           g_regex_match_simple(INTERPRETERS, previous, G_REGEX_RAW, 0);
}

static gboolean names_output(const char *previous)
{
    return g_str_equal(previous, ">") || g_str_equal(previous, "-o");
}

typedef struct {
    GStrvBuilder *paths;
    char **environment;
} Search;

/* With KEEP_QUOTED, a quoted name may hold spaces. Without, quotes need not pair, as in a script's comments. */
static GStrv words_of(const char *text, gboolean keep_quoted)
{
    g_autoptr(GString) local = g_string_new(text);
    g_string_replace(local, "${PWD}", ".", 0);
    g_string_replace(local, "$PWD", ".", 0);
    g_autoptr(GRegex) operators = g_regex_new("[;|&()<>]", G_REGEX_RAW, 0, NULL);
    g_autofree char *spaced = g_regex_replace(operators, local->str, -1, 0, " \\0 ", 0, NULL);
    GStrv words = NULL;
    if (keep_quoted && g_shell_parse_argv(spaced, NULL, &words, NULL))
        return words;
    return g_regex_split_simple("[\\s'\"]+", spaced, G_REGEX_RAW, 0);
}

/* The text of a shell script that is small enough to be a wrapper, or NULL. */
static char *wrapper_text(const char *path, const char *previous)
{
    struct stat status;
    g_autofree char *text = NULL;
    if (stat(path, &status) != 0 || status.st_size > MOST_WRAPPER_BYTES ||
        !g_file_get_contents(path, &text, NULL, NULL))
        return NULL;
    gboolean is_shell = g_str_has_suffix(previous, "sh") || g_regex_match_simple("^#!.*sh\\b", text, G_REGEX_RAW, 0);
    return is_shell ? g_steal_pointer(&text) : NULL;
}

/* It need not be exact: a file that is named by mistake is only hashed, and one that the run writes is let go. */
static void add_named_files(const Search *search, char **words, const char *start_folder, gboolean in_script)
{
    g_autofree char *folder = g_strdup(start_folder);
    for (int i = 0; words[i]; i++) {
        const char *previous = i > 0 ? words[i - 1] : "";
        gboolean is_path = strchr(words[i], '/') != NULL;
        g_autofree char *here = path_resolve(words[i], folder);
        if (g_str_equal(previous, "cd") && g_file_test(here, G_FILE_TEST_IS_DIR))
            text_take(&folder, g_strdup(here));
        if (names_output(previous) || (in_script && !is_path && !is_script(words[i], previous)))
            continue;
        gboolean is_file = g_file_test(here, G_FILE_TEST_IS_REGULAR);
        gboolean runs = is_file && (g_file_test(here, G_FILE_TEST_IS_EXECUTABLE) || is_script(words[i], previous));
        if (runs || (is_file && !in_script && g_str_equal(previous, "<")))
            g_strv_builder_add(search->paths, here);
        g_autofree char *on_path = is_path ? NULL : launch_find_program(words[i], search->environment, folder);
        if (on_path)
            g_strv_builder_add(search->paths, on_path);
        g_autofree char *script = runs && !in_script ? wrapper_text(here, previous) : NULL;
        const char *inner = !in_script && g_str_equal(previous, "-c") ? words[i] : script;
        g_auto(GStrv) inner_words = inner ? words_of(inner, FALSE) : NULL;
        if (inner_words)
            add_named_files(search, inner_words, folder, TRUE);
    }
}

GStrv programs_of(const Plan *plan, const Context *context, Configuration configuration)
{
    const Scenario *scenario = configuration.scenario;
    const char *command = workload_command_line(&scenario->workload);
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    if (scenario->workload.kind == WORKLOAD_PYTHON) {
        g_autofree char *file = launch_python_file(plan, context, scenario);
        g_strv_builder_add(paths, file);
    } else if (command) {
        g_autofree char *filled = launch_fill(command, configuration);
        g_autofree char *folder = launch_folder(plan, context, scenario);
        g_auto(GStrv) environment = launch_environment(plan, context, configuration);
        g_auto(GStrv) words = words_of(filled, TRUE);
        add_named_files(&(Search){paths, environment}, words, folder, FALSE);
    }
    return g_strv_builder_end(paths);
}

GStrv programs_words_read(const char *command)
{
    g_auto(GStrv) words = words_of(command, TRUE);
    g_autoptr(GStrvBuilder) read = g_strv_builder_new();
    for (int i = 0; words[i]; i++) {
        const char *equals = strchr(words[i], '=');
        if (i == 0 || !names_output(words[i - 1]))
            g_strv_builder_add(read, *words[i] == '-' && equals ? equals + 1 : words[i]);
    }
    return g_strv_builder_end(read);
}

gboolean programs_is_script(const char *path)
{
    return is_script(path, "");
}

gboolean programs_is_binary(const char *path)
{
    char start[SELFMAG] = "";
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    gboolean is_read = file >= 0 && read(file, start, sizeof start) == sizeof start;
    if (file >= 0)
        close(file);
    return is_read && memcmp(start, ELFMAG, SELFMAG) == 0;
}

gboolean programs_are_same(const char *first, const char *second)
{
    g_autoptr(GChecksum) ours = g_checksum_new(G_CHECKSUM_SHA256);
    g_autoptr(GChecksum) theirs = g_checksum_new(G_CHECKSUM_SHA256);
    return file_add_to_digest(first, ours, NULL) && file_add_to_digest(second, theirs, NULL) &&
           g_str_equal(g_checksum_get_string(ours), g_checksum_get_string(theirs));
}

static gboolean is_compiled(const FTSENT *file)
{
    const char *name = file->fts_name;
    gboolean may_be = (file->fts_statp->st_mode & S_IXUSR) || g_str_has_suffix(name, ".o") || strstr(name, ".so");
    return g_str_has_suffix(name, ".a") || (may_be && programs_is_binary(file->fts_path));
}

GPtrArray *programs_compiled_in(const char *folder)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    FTS *tree = fts_open((char *[]){(char *)folder, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    for (FTSENT *entry; tree && (entry = fts_read(tree));) {
        if (entry->fts_info == FTS_D && g_str_equal(entry->fts_name, ".git"))
            fts_set(tree, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_F && is_compiled(entry))
            g_ptr_array_add(paths, g_strdup(entry->fts_path));
    }
    if (tree)
        fts_close(tree);
    return paths;
}

char *programs_wrapper_text(const char *path)
{
    return wrapper_text(path, g_str_has_suffix(path, ".sh") ? "sh" : "");
}
