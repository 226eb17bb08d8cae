/* The commands that open the console. */
#include "console.h"

#include "base/error.h"
#include "base/paths.h"
#include "base/text.h"
#include "cli/commands.h"
#include "record/store.h"

int command_console(const Arguments *arguments, GError **error)
{
    return !console_run(NULL, arguments->import, CONSOLE_SETUP, error);
}

int command_view(const Arguments *arguments, GError **error)
{
    if (arguments->operands->len)
        return !console_run(arguments_operands(arguments), arguments->import, CONSOLE_INPUTS, error);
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
    return !console_run(NAMES(chosen), arguments->import, CONSOLE_INPUTS, error);
}

int command_example(const Arguments *arguments, GError **error)
{
    g_autofree char *example = path_of_conf("example");
    return !console_run(NAMES(example), arguments->import, CONSOLE_EXAMPLE, error);
}
