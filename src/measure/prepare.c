/* All that comes before the first observation, so that whatever can be refused is refused in time. */
#include "base/each.h"
#include "measure/available.h"
#include "measure/conductor.h"
#include "measure/machine.h"
#include "measure/presence.h"
#include "measure/steps.h"
#include "plan/resolve.h"
#include "record/store.h"

static gboolean check_contexts(Plan *plan, GError **error)
{
    FOR_EACH (Context, context, plan->contexts) {
        if (!steps_check(plan, context, error))
            return FALSE;
        if (context->launcher)
            continue;
        if (plan->shrink)
            plan_shrink(plan, NULL, machine_available_memory());
        if (!available_plan(plan, context, error))
            return FALSE;
    }
    return TRUE;
}

gboolean conduct_prepare(Plan *plan, Control *control, GError **error)
{
    if (!plan_resolve(plan, error) || !plan_check_requirement(plan, error) || !check_contexts(plan, error))
        return FALSE;
    g_autofree Cost *costs = NULL;
    for (gboolean again = plan_needs_trial(plan); again;) {
        g_autoptr(Presence) presence = presence_of_run();
        g_free(costs);
        costs = conduct_trial(plan, control, error);
        if (!costs)
            return FALSE;
        again = plan_shrink(plan, costs, INFINITY);
    }
    plan_fit(plan, costs);
    if (costs && !plan_compares(plan))
        plan->estimate = plan_duration(plan, costs);
    return plan_resolve(plan, error);
}

char *conduct_create(const Plan *plan, const char *folder, GError **error)
{
    gboolean native = FALSE;
    FOR_EACH (Scenario, scenario, plan->scenarios)
        native = native || (scenario->kernel != KERNEL_NONE && scenario->framework == FRAMEWORK_NATIVE);
    g_autoptr(Node) facts = machine_facts(native);
    return store_create(folder, plan, facts, error);
}
