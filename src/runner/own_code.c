#include "runner/own_code.h"

#include <fts.h>
#include <string.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "base/each.h"
#include "base/error.h"
#include "base/paths.h"
#include "base/text.h"
#include "runner/launch.h"
#include "runner/programs.h"

struct OpenedFiles {
    const Scenario *scenario;
    char *folder;
    GStrv programs;
    int events;
    GHashTable *folders; /* by their watches */
    gboolean is_blind;   /* there were too many folders or events */
};

static gboolean is_borrowed(const Scenario *scenario, const char *path)
{
    for (char **borrowed = scenario->borrowed; borrowed && *borrowed; borrowed++)
        if (path_below(path, *borrowed))
            return TRUE;
    return FALSE;
}

static void watch_folders(OpenedFiles *opened)
{
    FTS *tree = fts_open((char *[]){opened->scenario->checkout, NULL}, FTS_PHYSICAL | FTS_NOCHDIR | FTS_NOSTAT, NULL);
    for (FTSENT *entry; tree && !opened->is_blind && (entry = fts_read(tree));) {
        if (entry->fts_info == FTS_D && g_str_equal(entry->fts_name, ".git")) {
            fts_set(tree, entry, FTS_SKIP);
        } else if (entry->fts_info == FTS_D) {
            int watch = inotify_add_watch(opened->events, entry->fts_path, IN_CLOSE_NOWRITE);
            g_hash_table_insert(opened->folders, GINT_TO_POINTER(watch), g_strdup(entry->fts_path));
            opened->is_blind = watch < 0;
        }
    }
    if (tree)
        fts_close(tree);
}

static GPtrArray *take_events(OpenedFiles *opened)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    _Alignas(struct inotify_event) char buffer[1 << 14];
    for (ssize_t length; (length = read(opened->events, buffer, sizeof buffer)) > 0;) {
        for (const char *at = buffer; at < buffer + length;) {
            const struct inotify_event *event = (const void *)at;
            at += sizeof *event + event->len;
            opened->is_blind = opened->is_blind || (event->mask & IN_Q_OVERFLOW);
            if (event->len > 0 && !(event->mask & IN_ISDIR))
                g_ptr_array_add(paths,
                                g_build_filename(g_hash_table_lookup(opened->folders, GINT_TO_POINTER(event->wd)),
                                                 event->name, NULL));
        }
    }
    return paths;
}

OpenedFiles *own_code_watch(const Runner *runner, Configuration configuration)
{
    const Scenario *scenario = configuration.scenario;
    g_auto(GStrv) programs = scenario->checkout && scenario_is_command(scenario)
                                 ? programs_of(runner->plan, runner->context, configuration)
                                 : NULL;
    for (char **program = programs; program && *program; program++)
        if (path_lies_in(*program, scenario->checkout) && programs_is_binary(*program))
            return NULL;
    if (!programs)
        return NULL;
    OpenedFiles *opened = g_new(OpenedFiles, 1);
    *opened = (OpenedFiles){scenario, launch_folder(runner->plan, runner->context, scenario),
                            g_steal_pointer(&programs), inotify_init1(IN_NONBLOCK | IN_CLOEXEC),
                            .folders = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    watch_folders(opened);
    g_ptr_array_unref(take_events(opened));
    return opened;
}

void opened_files_free(OpenedFiles *opened)
{
    close(opened->events);
    g_hash_table_unref(opened->folders);
    g_strfreev(opened->programs);
    g_free(opened->folder);
    g_free(opened);
}

static gboolean differs_in(const char *path, const Scenario *own, const Scenario *other)
{
    g_autofree char *counterpart =
        g_build_filename(text_or(other->checkout, "/dev/null"), path_below(path, own->checkout), NULL);
    return !programs_are_same(path, counterpart);
}

/* A file that the command names, and that is no script, is its input; unless it differs between the revisions. */
static gboolean is_own_code(const OpenedFiles *opened, const char *path, const Scenario *other)
{
    if (is_borrowed(opened->scenario, path))
        return FALSE;
    g_auto(GStrv) words = programs_words_read(opened->scenario->workload.text);
    gboolean is_named = FALSE;
    for (char **word = words; *word; word++) {
        g_autofree char *named = g_canonicalize_filename(*word, opened->folder);
        is_named = is_named || g_str_equal(named, path);
    }
    gboolean is_script = g_strv_contains((const char *const *)opened->programs, path) &&
                         (g_file_test(path, G_FILE_TEST_IS_EXECUTABLE) || programs_is_script(path));
    return !is_named || is_script || differs_in(path, opened->scenario, other);
}

/* Whether the checkout has a Python module of that NAME, of which nothing is among the PATHS that were read. */
static gboolean is_passed_over(const OpenedFiles *opened, const GPtrArray *paths, const char *name)
{
    g_autofree char *package = g_strconcat("/", name, "/", NULL);
    g_autofree char *module = g_strconcat("/", name, ".", NULL);
    FOR_EACH (char, path, paths)
        if (strstr(path + strlen(opened->scenario->checkout), package) ||
            strstr(path + strlen(opened->scenario->checkout), module))
            return FALSE;
    for (const char *const *root = NAMES(opened->scenario->checkout, opened->folder); *root; root++) {
        for (const char *const *place = NAMES(".", "src", "lib", "python"); *place; place++) {
            g_autofree char *start = g_strconcat(*root, "/", *place, package, "__init__.py", NULL);
            g_autofree char *file = g_strconcat(*root, "/", *place, module, "py", NULL);
            if (g_file_test(start, G_FILE_TEST_EXISTS) || g_file_test(file, G_FILE_TEST_EXISTS))
                return TRUE;
        }
    }
    return FALSE;
}

/* A script of the revision's own may still import an installed copy of its package. */
static gboolean check_imports(const OpenedFiles *opened, const GPtrArray *paths, GError **error)
{
    g_autoptr(GRegex) statement = g_regex_new("^(?:import|from) +(\\w+)", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    FOR_EACH (char, path, paths) {
        g_autofree char *text = NULL;
        gboolean is_entry = g_strv_contains((const char *const *)opened->programs, path) || strstr(path, "/test");
        if (!is_entry || !g_str_has_suffix(path, ".py") || !g_file_get_contents(path, &text, NULL, NULL))
            continue;
        g_autoptr(GMatchInfo) match = NULL;
        for (g_regex_match(statement, text, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
            g_autofree char *name = g_match_info_fetch(match, 1);
            if (is_passed_over(opened, paths, name))
                return fail_input(
                    error,
                    "it imports an installed %s, which is the very same for both sides, and not the revision's; "
                    "name the folder that holds that, from where you are, as with --env PYTHONPATH=src",
                    name);
        }
    }
    return TRUE;
}

static gboolean fail_without_own_code(char **programs, GError **error)
{
    return fail_input(error,
                      "it runs no code of its revision, so both sides would run the very same %s. Name the program by "
                      "its path in the repository, "
                      "such as ./build/app, and give a --build if it needs one",
                      text_or(programs[0], "program"));
}

gboolean own_code_check(OpenedFiles *opened, const Scenario *other, GError **error)
{
    g_autoptr(GPtrArray) paths = take_events(opened);
    if (opened->is_blind)
        return TRUE;
    FOR_EACH (char, path, paths)
        if (is_own_code(opened, path, other))
            return check_imports(opened, paths, error);
    if (!check_imports(opened, paths, error))
        return FALSE;
    return fail_without_own_code(opened->programs, error);
}

gboolean own_code_check_worker(const Runner *runner, Configuration configuration, GError **error)
{
    const Scenario *scenario = configuration.scenario;
    if (!scenario->checkout || scenario->workload.kind != WORKLOAD_WORKER)
        return TRUE;
    g_auto(GStrv) programs = programs_of(runner->plan, runner->context, configuration);
    for (char **program = programs; *program; program++)
        if (path_lies_in(*program, scenario->checkout) && !is_borrowed(scenario, *program))
            return TRUE;
    return fail_without_own_code(programs, error);
}
