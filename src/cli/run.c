#include "cli/commands.h"
#include "cli/measuring.h"
#include "cli/planning.h"

int command_run(const Arguments *arguments, GError **error)
{
    if (arguments_get(arguments, "resume"))
        return measuring_resume(arguments, FALSE, error);
    g_autoptr(Plan) plan = planning_run(arguments, NULL, error);
    return plan ? measuring_start(plan, arguments, error) : 1;
}
