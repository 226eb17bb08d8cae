#include "conduct/survey.h"

#include "base/text.h"
#include "compare/duet.h"
#include "plan/method.h"
#include "probe/cores.h"
#include "runner/available.h"
#include "runner/placement.h"

static void add_if_allowed(GArray *remedies, Remedy remedy)
{
    if (placement_is_allowed(placement_with(placement_now(), remedy)))
        g_array_append_val(remedies, remedy);
}

/* What another machine allows is not known here. */
static GArray *remedies_for(const Context *context)
{
    GArray *remedies = g_array_new(FALSE, FALSE, sizeof(Remedy));
    g_array_append_vals(remedies, &(Remedy){REMEDY_NONE, 0}, 1);
    cpu_set_t cpus;
    if (context->launcher || !available_cpus(context, &cpus, NULL))
        return remedies;
    cpu_set_t tried = cores_to_try(&cpus);
    for (int cpu = 0; cpu < CPU_SETSIZE && CPU_COUNT(&cpus) > 1; cpu++)
        if (CPU_ISSET(cpu, &tried))
            add_if_allowed(remedies, (Remedy){REMEDY_PIN, cpu});
    Placement now = placement_now();
    if (MIN(context->nice, now.nice) > REMEDY_NICENESS)
        add_if_allowed(remedies, (Remedy){REMEDY_PRIORITY, 0});
    if (!context->fixed_addresses && !now.fixed_addresses)
        add_if_allowed(remedies, (Remedy){REMEDY_FIXED_ADDRESSES, 0});
    return remedies;
}

void survey_add_remedies(Plan *plan)
{
    if (plan->scenarios->len > 1) /* it came from a manifest */
        return;
    g_autoptr(GArray) remedies = remedies_for(plan->contexts->pdata[0]);
    int turns = (int)remedies->len + 1;
    if (plan->executions / turns < method()->survey.least_rounds) {
        double needed = 1.2 * plan->time_limit / plan->executions * turns * method()->survey.least_rounds;
        plan_note(plan, "There is no time to try remedies on something this slow; that takes --max-time %.0fs or more.",
                  ceil(needed));
        return;
    }
    plan->executions /= turns;
    for (guint i = 0; i < remedies->len; i++) {
        Scenario *copy = item_copy(&scenario_kind, plan->scenarios->pdata[0]);
        copy->remedy = g_array_index(remedies, Remedy, i);
        copy->is_control = copy->remedy.kind == REMEDY_NONE;
        text_take(&copy->name, g_strdup_printf("%s (%s)", copy->name, remedy_phrase(copy->remedy).s));
        g_ptr_array_add(plan->scenarios, copy);
    }
    g_autofree char *obstacle = duet_obstacle(plan, plan->scenarios->pdata[0], plan->scenarios->pdata[1]);
    if (!obstacle)
        plan_add_duet_condition(plan);
}
