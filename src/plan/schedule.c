#include "plan/schedule.h"

#include <string.h>

#include "base/each.h"
#include "base/random.h"

static void add_configurations(const Plan *plan, const Scenario *scenario, GArray *configurations)
{
    gboolean listed = plan->threads && !scenario->threads;
    for (guint i = 0; i < (listed ? plan->threads->len : 1); i++) {
        Configuration configuration = {scenario, listed ? g_array_index(plan->threads, int, i) : scenario->threads};
        if (configuration.threads == 0 && !scenario->command)
            configuration.threads = 1;
        g_array_append_val(configurations, configuration);
    }
}

GArray *plan_configurations(const Plan *plan)
{
    GArray *configurations = g_array_new(FALSE, FALSE, sizeof(Configuration));
    FOR_EACH (Scenario, scenario, plan->scenarios)
        add_configurations(plan, scenario, configurations);
    return configurations;
}

gboolean plan_has_only_commands(const Plan *plan)
{
    FOR_EACH (Scenario, scenario, plan->scenarios)
        if (!scenario->command)
            return FALSE;
    return TRUE;
}

int plan_observations(const Plan *plan, const Scenario *scenario)
{
    return plan_compares(plan) && scenario->command ? 1 : plan->observations;
}

int plan_warmup(const Plan *plan, const Condition *condition, const Scenario *scenario)
{
    return plan_compares(plan) && scenario->command ? 0 : condition->warmup;
}

double plan_block_count(const Plan *plan)
{
    g_autoptr(GArray) configurations = plan_configurations(plan);
    if (plan_compares(plan))
        return plan->compare.orders ? (double)g_strv_length(plan->compare.orders) * configurations->len : 0;
    return (double)plan->conditions->len * plan->executions * plan->sessions * configurations->len;
}

GArray *plan_session(const Plan *plan, const Condition *condition, int execution, int session)
{
    g_autoptr(GArray) configurations = plan_configurations(plan);
    g_autoptr(GRand) random = random_stream(plan->seed, "session %s %d %d", condition->name, execution, session);
    g_autofree int *order = g_new(int, configurations->len + 1);
    random_order(random, order, (int)configurations->len);
    GArray *blocks = g_array_new(FALSE, FALSE, sizeof(PlannedBlock));
    for (guint i = 0; i < configurations->len; i++) {
        PlannedBlock block = {condition, g_array_index(configurations, Configuration, order[i]), execution, session};
        g_array_append_val(blocks, block);
    }
    return blocks;
}

guint plan_group_size(const Plan *plan, guint first)
{
    Scenario *const *variants = (Scenario *const *)plan->scenarios->pdata;
    guint end = first + 1;
    while (end < plan->scenarios->len && g_strcmp0(variants[end]->group, variants[first]->group) == 0)
        end++;
    return end - first;
}

void plan_variant_order(const Plan *plan, guint first, int block, int *order)
{
    int count = (int)plan_group_size(plan, first);
    if (plan->compare.orders) {
        for (int i = 0; i < count; i++)
            order[i] = plan->compare.orders[block - 1][i] - 'A';
        return;
    }
    g_autoptr(GRand) random = random_stream(plan->seed, "order %u %d", first, block);
    random_order(random, order, count);
}

StoppingRule plan_stopping_rule(const Plan *plan)
{
    StoppingRule rule = plan->compare.stop;
    guint pairs = 0;
    for (guint first = 0; first < plan->scenarios->len; first += plan_group_size(plan, first))
        pairs += plan->compare.design == DESIGN_FIXED ? 1 : plan_group_size(plan, first) - 1;
    rule.alpha /= MAX(pairs, 1);
    rule.margin = MAX(rule.margin, 0);
    return rule;
}

static double block_duration(const Plan *plan, const Condition *condition, const Scenario *scenario, Cost cost)
{
    double pauses = (condition->gate.pause ? condition->gate.window : 0) + condition->pacing;
    if (plan->energy.on) {
        cost.operation = MAX(cost.operation, plan->energy.least_time);
        cost.start += plan->energy.idle + plan->energy.warmup * cost.operation;
    }
    return cost.start + plan_observations(plan, scenario) * (pauses + cost.operation);
}

double plan_duration(const Plan *plan, const Cost *costs)
{
    double execution = 0;
    double last_delay = 0;
    FOR_EACH (Condition, condition, plan->conditions) {
        double session = last_delay = condition->session_delay;
        for (guint i = 0; i < plan->scenarios->len; i++) {
            const Scenario *scenario = plan->scenarios->pdata[i];
            guint thread_counts = plan->threads && !scenario->threads ? plan->threads->len : 1;
            session += thread_counts * block_duration(plan, condition, scenario, costs ? costs[i] : (Cost){0});
        }
        execution += session * plan->sessions;
    }
    double spread = plan->executions > 1 ? plan->spread : 0;
    return MAX(execution * plan->executions, spread + execution) - last_delay;
}
