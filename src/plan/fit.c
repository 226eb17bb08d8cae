#include "plan/fit.h"

#include <math.h>

#include "base/each.h"
#include "plan/catalog.h"
#include "plan/method.h"
#include "stats/rule.h"

gboolean plan_needs_trial(const Plan *plan)
{
    FOR_EACH (Scenario, scenario, plan->scenarios)
        if (scenario->workload.results) /* each run of which is the whole suite's */
            return FALSE;
    if (plan->energy.on)
        return FALSE;
    if (plan_compares(plan))
        return !plan->observations && !plan_has_only_commands(plan);
    return !plan->executions || !plan->observations;
}

gboolean plan_shrink(Plan *plan, const Cost *costs, double memory)
{
    const Method *defaults = method();
    /* A stand-in measures something else, so a scenario stays until blocks of a quarter of the length are too slow. */
    double operations = (double)defaults->fit.executions * defaults->fit.sessions * defaults->fit.observations / 4;
    gboolean shrunk = FALSE;
    for (guint i = 0; plan->shrink && !plan_compares(plan) && i < plan->scenarios->len; i++) {
        Scenario *scenario = plan->scenarios->pdata[i];
        gboolean slow = costs && costs[i].operation * operations > 2 * plan->budget;
        g_autoptr(GPtrArray) smaller = item_list_new(&scenario_kind);
        if (!scenario->smaller || !(slow || workload_memory(&scenario->workload) > memory) ||
            item_find(plan->scenarios, scenario->smaller) ||
            !catalog_add(&scenario_kind, scenario->smaller, smaller, NULL) ||
            workload_memory(&((const Scenario *)smaller->pdata[0])->workload) >= workload_memory(&scenario->workload))
            continue;
        plan_note(plan, "%s stands in for %s, which is too %s for this machine.", scenario->smaller, scenario->name,
                  slow ? "slow" : "large");
        scenario_kind.free(scenario);
        plan->scenarios->pdata[i] = g_ptr_array_steal_index(smaller, 0);
        shrunk = TRUE;
    }
    return shrunk;
}

static int whole_within(double value, int least, int most)
{
    return isnan(value) ? most : (int)CLAMP(floor(value), least, MAX(least, most));
}

static Cost mean_cost(const Plan *plan, const Cost *costs)
{
    Cost mean = {0};
    for (guint i = 0; costs && i < plan->scenarios->len; i++) {
        mean.operation += costs[i].operation / plan->scenarios->len;
        mean.timed += costs[i].timed / plan->scenarios->len;
        mean.start += costs[i].start / plan->scenarios->len;
    }
    return mean;
}

/* Observations give way first, as it is blocks that a claim rests on. TRUE if anything was cut. */
static gboolean fit_grid(Plan *plan, Cost cost)
{
    const Method *defaults = method();
    gboolean free_executions = !plan->executions;
    gboolean free_observations = !plan->observations;
    int warmup = MAX(plan->warmup, 0);
    double stretched = plan->budget * defaults->fit.stretch;
    if (!plan->sessions)
        plan->sessions = defaults->fit.sessions;
    if (free_executions)
        plan->executions = defaults->fit.executions;
    if (free_observations)
        plan->observations = whole_within(plan->budget / plan->executions / plan->sessions / cost.operation,
                                          warmup + defaults->fit.least_observations, defaults->fit.observations);
    if (free_executions)
        plan->executions = whole_within(stretched / plan->sessions / (cost.start + plan->observations * cost.operation),
                                        defaults->fit.least_executions, plan->executions);
    if (free_observations && cost.operation * plan->observations > cost.start)
        plan->observations = whole_within((stretched / plan->executions / plan->sessions - cost.start) / cost.operation,
                                          warmup + 1, plan->observations);
    return (free_executions && plan->executions < defaults->fit.executions) ||
           (free_observations && plan->observations < defaults->fit.observations);
}

/* A variant's process runs its warm-up and one window of the rule, or fewer if they are slow. */
static gboolean fit_variants(Plan *plan, Cost cost)
{
    plan->executions = plan->sessions = 1;
    if (plan->observations)
        return FALSE;
    const Condition *condition = plan->conditions->pdata[0];
    Rule rule = {0};
    rule_parse(plan->compare.rule, &rule, NULL);
    int full = condition->warmup + (rule.size ? (int)rule.size : method()->fit.observations);
    int least = plan->warmup >= 0 ? plan->warmup + 1 : 2;
    plan->observations = plan->energy.on ? 1 : whole_within(method()->fit.variant_time / cost.operation, least, full);
    return !plan->energy.on && plan->observations < full;
}

/* Many short blocks tell more of the noise than a few long ones. They are later shared among the remedies. */
static void fit_survey(Plan *plan, Cost cost)
{
    const Method *defaults = method();
    gboolean is_command = scenario_is_command(plan->scenarios->pdata[0]);
    double start = MAX(cost.start - (is_command ? cost.operation : 0), 0); /* only its first block has an untimed run */
    plan->sessions = 1;
    int least = is_command ? 1 : defaults->fit.least_observations + 1;
    int most = is_command ? defaults->survey.command_observations : defaults->survey.observations;
    if (!plan->observations)
        plan->observations =
            whole_within((plan->time_limit / defaults->survey.blocks - start) / cost.operation, least, most);
    if (!plan->executions)
        plan->executions = whole_within(plan->time_limit / (start + plan->observations * cost.operation),
                                        defaults->least_blocks + 1, 100 * defaults->survey.blocks);
    Condition *condition = plan->conditions->pdata[0];
    if (plan->warmup < 0)
        condition->warmup = MIN(condition->warmup, plan->observations / 4);
}

static void fit_energy(Plan *plan)
{
    if (!plan->executions && !plan->sessions && !plan->observations && plan_has_only_commands(plan))
        plan->executions = plan->sessions = 1;
    if (!plan->observations)
        plan->observations = plan->energy.runs;
}

static void fit_warmups(Plan *plan, gboolean cut)
{
    FOR_EACH (Condition, condition, plan->conditions) {
        int room = plan_compares(plan) ? (plan->observations + 1) / 3 : plan->observations / 4;
        if (plan->warmup >= 0 || condition->warmup <= room || (!cut && condition->warmup < plan->observations))
            continue;
        condition->warmup = room;
        if (!condition->duet && (!(plan_compares(plan) || plan->runs) || !plan_has_only_commands(plan)))
            plan_note(plan, "With blocks of %d, the warm-up of %s is %d.", plan->observations, condition->name, room);
    }
}

/* The operation's own time, and whatever else outweighs it. */
static char *describe_pace(const Plan *plan, Cost cost)
{
    double timed = cost.timed > 0 ? cost.timed : cost.operation;
    GString *pace = g_string_new(NULL);
    g_string_printf(pace, "An operation takes about %s", format_value(UNIT_NS, timed * 1e9).s);
    if (cost.operation > 2 * timed)
        g_string_append_printf(pace, " (a whole observation %s)", format_value(UNIT_NS, cost.operation * 1e9).s);
    if (!plan_compares(plan) && cost.start > plan->observations * cost.operation)
        g_string_append_printf(pace, " and the start of a block %s", format_value(UNIT_NS, cost.start * 1e9).s);
    return g_string_free(pace, FALSE);
}

void plan_fit(Plan *plan, const Cost *costs)
{
    Cost cost = mean_cost(plan, costs);
    if (plan_surveys(plan)) {
        fit_survey(plan, cost);
        return;
    }
    if (plan->energy.on && !plan_compares(plan))
        fit_energy(plan);
    gboolean cut = plan_compares(plan) ? fit_variants(plan, cost) : fit_grid(plan, cost);
    g_autofree char *pace = describe_pace(plan, cost);
    if (cut && plan_compares(plan))
        plan_note(plan, "%s, so each process runs %d.", pace, plan->observations);
    else if (cut)
        plan_note(plan,
                  "%s, so the grid is cut to %s of %s; give --executions and "
                  "--observations for more.",
                  pace, format_counted(plan->executions * plan->sessions, "block").s,
                  format_counted(plan->observations, "observation").s);
    fit_warmups(plan, cut);
}

void plan_size(Plan *plan, CostFinder find, void *data)
{
    g_autofree Cost *costs = find(plan, data);
    while (costs && plan_needs_trial(plan) && plan_shrink(plan, costs, INFINITY)) {
        g_free(costs);
        costs = find(plan, data);
    }
    plan_fit(plan, costs);
    plan->estimate = costs ? plan_duration(plan, costs) : 0;
}
