/* The commands that open the console. */
#include "console.h"

#include "base/error.h"
#include "base/paths.h"
#include "cli/commands.h"
#include "record/store.h"

int command_console(const Arguments *arguments, GError **error)
{
    (void)arguments;
    return !console_run(NULL, CONSOLE_SETUP, error);
}

static int open_on(const Arguments *arguments, const char *const *paths, ConsoleStart start, GError **error)
{
    if (!paths[1] && store_is_bisection(paths[0]))
        return !console_run_on_bisection(paths[0], error);
    ImportOptions options = arguments->import;
    options.aggregates = paths[1] || g_file_test(paths[0], G_FILE_TEST_IS_DIR); /* for the Diff tab */
    Inputs *inputs = inputs_open(paths, &options, error);
    return !inputs || !console_run(inputs, start, error);
}

int command_view(const Arguments *arguments, GError **error)
{
    if (arguments->operands->len)
        return open_on(arguments, arguments_operands(arguments), CONSOLE_INPUTS, error);
    g_auto(GStrv) records = store_list_all();
    if (!*records)
        return fail_input(error, "there is no record yet; name a file of results, or make one with `noisefloor run`");
    const char *chosen = records[0];
    for (char **record = records; *record; record++) {
        if (store_writer(*record)) {
            chosen = *record;
            break;
        }
    }
    return open_on(arguments, (const char *[]){chosen, NULL}, CONSOLE_INPUTS, error);
}

int command_example(const Arguments *arguments, GError **error)
{
    g_autofree char *example = path_of_conf("example");
    return open_on(arguments, (const char *[]){example, NULL}, CONSOLE_EXAMPLE, error);
}
