#include "plan/resolve.h"

#include "base/each.h"
#include "base/error.h"
#include "base/text.h"
#include "compare/design.h"
#include "compare/duet.h"
#include "model/check.h"
#include "model/schedule.h"
#include "plan/preset.h"
#include "plan/suites.h"

static const char ENERGY_SUFFIX[] = "+energy";

static gboolean may_have_shell(const Scenario *scenario)
{
    return scenario_is_command(scenario) && g_strcmp0(scenario->shell_program, NO_SHELL) != 0;
}

/* Sides that are compared must pay for the same shell, so one that needs it gives it to its whole group. */
static void resolve_shells(Plan *plan)
{
    FOR_EACH (Scenario, scenario, plan->scenarios) {
        if (scenario_is_command(scenario))
            scenario->shell = may_have_shell(scenario) && (scenario->shell || scenario->shell_program ||
                                                           command_needs_shell(scenario->workload.text));
        if (g_strcmp0(scenario->shell_program, "default") == 0)
            text_take(&scenario->shell_program, NULL);
    }
    FOR_EACH (Group, group, plan->groups) {
        gboolean shell = FALSE;
        FOR_EACH (Scenario, variant, group->variants)
            shell = shell || (scenario_is_command(variant) && variant->shell);
        FOR_EACH (Scenario, variant, group->variants)
            variant->shell = shell && may_have_shell(variant);
    }
}

static gboolean resolve_energy(Plan *plan, GError **error)
{
    if (plan->warmup >= 0)
        plan->energy.warmup = plan->warmup;
    plan->warmup = -1;
    if (!plan_take_defaults(plan, "energy", error))
        return FALSE;
    FOR_EACH (Condition, condition, plan->conditions) {
        condition->warmup = 0;
        if (!g_str_has_suffix(condition->name, ENERGY_SUFFIX))
            text_take(&condition->name, g_strconcat(condition->name, ENERGY_SUFFIX, NULL));
    }
    return TRUE;
}

/* Functions take turns too short for a mean, which one interruption would decide. */
static gboolean takes_medians(const Plan *plan)
{
    FOR_EACH (Scenario, scenario, plan->scenarios)
        if (!workload_is_function(&scenario->workload))
            return FALSE;
    return plan->scenarios->len > 0 && plan->compare.design != DESIGN_FIXED && !plan->compare.duet;
}

gboolean plan_resolve_rule(Plan *plan, GError **error)
{
    CompareSettings *compare = &plan->compare;
    if (compare->stop.requirement != REQUIRE_NOTHING && compare->stop.margin < 0 && compare->margin_time == 0)
        return fail_input(error, "--require needs an explicit margin, such as --margin 2%%");
    if (design_of(compare)->in_units) /* where the default, a share, would be arbitrary */
        compare->stop.margin = MAX(compare->stop.margin, 0);
    if (!compare->rule && takes_medians(plan))
        compare->rule = g_strdup("median-10");
    return plan_take_defaults(plan, "compare", error);
}

/* A requirement is about each variant against the first, and so needs no order among the others. */
static gboolean is_to_be_ranked(const Plan *plan)
{
    return plan->groups->len == 1 && plan->scenarios->len > 2 && plan->compare.stop.requirement == REQUIRE_NOTHING;
}

static gboolean resolve_runs(Plan *plan, GError **error)
{
    gboolean is_resolved = plan->executions == 1 && plan->sessions == plan->runs;
    if ((plan->executions || plan->sessions) && !is_resolved)
        return fail_input(error, "--runs says how many blocks there are, so it takes no --executions or --sessions");
    plan->executions = 1;
    plan->sessions = plan->runs;
    FOR_EACH (Condition, condition, plan->conditions)
        condition->session_delay = 0;
    if (plan_has_only_commands(plan))
        plan->observations = 1;
    return TRUE;
}

static gboolean resolve_comparison(Plan *plan, GError **error)
{
    if (plan->groups->len == 0)
        g_ptr_array_extend(plan_add_group(plan, NULL)->variants, plan->scenarios, NULL, NULL);
    FOR_EACH (Condition, condition, plan->conditions)
        condition->gate.threshold = condition->gate.run_queue = 0;
    if (!plan_resolve_rule(plan, error))
        return FALSE;
    plan->energy.on = plan->energy.on || compared_metric(&plan->compare) == METRIC_ENERGY;
    if (plan->compare.duet && !duet_check_plan(plan, error))
        return FALSE;
    if (plan->compare.duet)
        plan_add_duet_condition(plan);
    if (plan->compare.design == DESIGN_SEQUENTIAL && !plan->recorded && is_to_be_ranked(plan))
        plan->compare.design = DESIGN_RANKING;
    return plan->scenarios->len == 0 || design_of(&plan->compare)->prepare(plan, error);
}

gboolean plan_resolve(Plan *plan, GError **error)
{
    suites_read_names(plan);
    if (plan_compares(plan) && !resolve_comparison(plan, error))
        return FALSE;
    if (plan->energy.on && !resolve_energy(plan, error))
        return FALSE;
    if (plan->runs && !plan_compares(plan) && !resolve_runs(plan, error))
        return FALSE;
    resolve_shells(plan);
    gboolean warms_up_apart = (plan_compares(plan) || plan->runs) && plan_has_only_commands(plan);
    if (!warms_up_apart && plan->warmup >= 0 && plan->observations && plan->warmup >= plan->observations)
        return fail_input(error, "a warm-up of %d leaves none of %d observations", plan->warmup, plan->observations);
    FOR_EACH (Condition, condition, plan->conditions)
        if (plan->warmup >= 0)
            condition->warmup = plan->warmup;
    return plan_check(plan, error);
}
