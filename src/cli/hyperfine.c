#include "cli/hyperfine.h"

#include <string.h>

#include "base/error.h"
#include "base/text.h"

static const char SHOWN_OUTPUT[] =
    "there is no equivalent, as output is read and dropped; run the command once by hand "
    "to see it";

/* {} stands for the value that was given. */
static const struct {
    const char *name, *letter, *answer;
} answers[] = {
    {"--min-runs", "-m", "leave it out, as noisefloor runs until it can answer; for just that many, give --runs {}"},
    {"--max-runs", "-M", "give --runs {} for just that many, or --max-time to cap a comparison"},
    {"--reference", "", "give {} as the first command; in a ranking, all are shown against the fastest"},
    {"--reference-name", "", "give the reference as the first command, and --name once for each"},
    {"--conclude", "-C",
     "give --prepare {}, which runs between runs too; whatever a run leaves running is killed anyway"},
    {"--style", "", "give --quiet for no progress, and set NO_COLOR=1 for no colour"},
    {"--sort", "", "there is no equivalent: a ranking is sorted by time, and CSV keeps the order of the commands"},
    {"--time-unit", "-u", "there is no equivalent: units suit each value, and CSV and JSON have nanoseconds"},
    {"--show-output", "", SHOWN_OUTPUT},
    {"--export-asciidoc", "", "there is no equivalent; the nearest is --export FILE.md"},
    {"--export-orgmode", "", "there is no equivalent; the nearest is --export FILE.md"},
    {"--version", "-V", "give it alone: noisefloor --version"},
};

static gboolean fail_for_export(const char *typed, const char *ending, const char *file, GError **error)
{
    if (g_str_equal(file, "-"))
        return fail_input(error, "for hyperfine's %s -, give --format %s", typed, ending + 1);
    g_autofree char *name = g_strconcat(file, g_str_has_suffix(file, ending) ? "" : ending, NULL);
    g_autofree char *word = text_shell_word(name);
    return fail_input(error, "for hyperfine's %s, give --export %s; its columns are noisefloor's own", typed, word);
}

gboolean hyperfine_check_option(const char *typed, const char *value, GError **error)
{
    static const char *const exports[][2] = {
        {"--export-csv", ".csv"}, {"--export-json", ".json"}, {"--export-markdown", ".md"}};
    for (size_t i = 0; i < G_N_ELEMENTS(exports); i++)
        if (g_str_equal(typed, exports[i][0]))
            return fail_for_export(typed, exports[i][1], text_or(value, "FILE"), error);
    for (size_t i = 0; i < G_N_ELEMENTS(answers); i++) {
        if (!g_str_equal(typed, answers[i].name) && !g_str_equal(typed, answers[i].letter))
            continue;
        g_autofree char *word = text_shell_word(text_or(value, "VALUE"));
        g_autoptr(GString) answer = g_string_new(answers[i].answer);
        g_string_replace(answer, "{}", word, 1);
        return fail_input(error, "for hyperfine's %s, %s", answers[i].name, answer->str);
    }
    return TRUE;
}

gboolean hyperfine_check_command(const char *command, GError **error)
{
    return !strstr(command, "HYPERFINE_ITERATION") ||
           fail_input(error, "for hyperfine's HYPERFINE_ITERATION there is no equivalent; $$ differs in each run too");
}

gboolean hyperfine_check_value(const char *name, const char *value, GError **error)
{
    static const char *const meanings[][3] = {
        {"output", "null", "give --stdout discard"},
        {"output", "pipe", "leave it out: that is the default here"},
        {"output", "inherit", SHOWN_OUTPUT},
        {"input", "null", "leave it out: that is the default here"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(meanings); i++)
        if (g_str_equal(name, meanings[i][0]) && g_str_equal(value, meanings[i][1]))
            return fail_input(error, "for hyperfine's --%s %s, %s (a file of that name is ./%s)", name, value,
                              meanings[i][2], value);
    return TRUE;
}
