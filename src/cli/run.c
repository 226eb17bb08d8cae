#include "cli/commands.h"
#include "cli/measuring.h"

int command_run(const Arguments *arguments, GError **error)
{
    return measuring_run(arguments, error);
}
