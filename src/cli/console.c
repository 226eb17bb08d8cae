/* The commands that open the console. */
#include "console.h"

#include "base/error.h"
#include "base/paths.h"
#include "base/text.h"
#include "cli/commands.h"
#include "record/store.h"

static int open_on(const Arguments *arguments, const char *const *paths, ConsoleStart start, GError **error)
{
    return !console_run(paths, (ConsoleSettings){start, arguments->import, arguments_parse_request}, error);
}

int command_console(const Arguments *arguments, GError **error)
{
    return open_on(arguments, NULL, CONSOLE_SETUP, error);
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
    return open_on(arguments, NAMES(chosen), CONSOLE_INPUTS, error);
}

int command_example(const Arguments *arguments, GError **error)
{
    g_autofree char *example = path_of_conf("example");
    return open_on(arguments, NAMES(example), CONSOLE_EXAMPLE, error);
}
