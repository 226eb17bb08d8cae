#include "measure/programs.h"

#include <string.h>

#include "base/paths.h"
#include "measure/launch.h"

static gboolean is_script(const char *word, const char *previous)
{
    static const char ENDINGS[] = "\\.(py|sh|pl|rb|[cm]?js|ts|lua|php|R|jl|jar|wasm)$";
    static const char INTERPRETERS[] = "(^|/)((ba|da|z)?sh|python[\\d.]*|pypy3?|perl|ruby|node|lua)$";
    return g_regex_match_simple(ENDINGS, word, 0, 0) || g_regex_match_simple(INTERPRETERS, previous, 0, 0);
}

static gboolean names_output(const char *previous)
{
    return g_str_equal(previous, ">") || g_str_equal(previous, "-o");
}

/* It need not be exact: a file that is named by mistake is only hashed, and one that the run writes is let go. */
static void add_named_files(GStrvBuilder *paths, const char *command, char **environment, const char *folder)
{
    g_autoptr(GRegex) operators = g_regex_new("[;|&()<>]", 0, 0, NULL);
    g_autofree char *spaced = g_regex_replace(operators, command, -1, 0, " \\0 ", 0, NULL);
    g_auto(GStrv) words = NULL;
    if (!spaced || !g_shell_parse_argv(spaced, NULL, &words, NULL))
        return;
    for (int i = 0; words[i]; i++) {
        const char *previous = i > 0 ? words[i - 1] : "";
        if (names_output(previous))
            continue;
        g_autofree char *here = path_resolve(words[i], folder);
        if (g_file_test(here, G_FILE_TEST_IS_REGULAR) &&
            (g_file_test(here, G_FILE_TEST_IS_EXECUTABLE) || is_script(words[i], previous)))
            g_strv_builder_add(paths, here);
        g_autofree char *on_path = strchr(words[i], '/') ? NULL : launch_find_program(words[i], environment, folder);
        if (on_path)
            g_strv_builder_add(paths, on_path);
    }
}

GStrv programs_of(const Plan *plan, const Context *context, Configuration configuration)
{
    const Scenario *scenario = configuration.scenario;
    const char *command = scenario->command ? scenario->command : scenario->worker;
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    if (scenario->python) {
        g_autofree char *file = launch_python_file(plan, context, scenario);
        g_strv_builder_add(paths, file);
    } else if (command) {
        g_autofree char *filled = launch_fill(command, configuration);
        g_autofree char *folder = launch_folder(plan, context, scenario);
        g_auto(GStrv) environment = launch_environment(plan, context, configuration);
        add_named_files(paths, filled, environment, folder);
    }
    return g_strv_builder_end(paths);
}
