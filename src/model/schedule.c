#include "model/schedule.h"

#include "base/each.h"
#include "base/random.h"

Configuration plan_configuration(const Plan *plan, const Scenario *scenario)
{
    if (scenario->threads)
        return (Configuration){scenario, scenario->threads};
    if (plan->threads)
        return (Configuration){scenario, g_array_index(plan->threads, int, 0)};
    return (Configuration){scenario, scenario_is_command(scenario) ? 0 : 1};
}

GArray *plan_configurations(const Plan *plan)
{
    GArray *configurations = g_array_new(FALSE, FALSE, sizeof(Configuration));
    FOR_EACH (Scenario, scenario, plan->scenarios) {
        Configuration configuration = plan_configuration(plan, scenario);
        g_array_append_val(configurations, configuration);
        for (guint i = 1; plan->threads && !scenario->threads && i < plan->threads->len; i++) {
            configuration.threads = g_array_index(plan->threads, int, i);
            g_array_append_val(configurations, configuration);
        }
    }
    return configurations;
}

gboolean plan_has_only_commands(const Plan *plan)
{
    FOR_EACH (Scenario, scenario, plan->scenarios)
        if (!scenario_is_command(scenario))
            return FALSE;
    return TRUE;
}

gboolean plan_runs_once_a_block(const Plan *plan, const Scenario *scenario)
{
    return (plan_compares(plan) || plan->runs || workload_reports(&scenario->workload)) &&
           scenario_is_command(scenario);
}

int plan_observations(const Plan *plan, const Scenario *scenario)
{
    return plan_runs_once_a_block(plan, scenario) ? 1 : plan->observations;
}

int plan_warmup(const Plan *plan, const Condition *condition, const Scenario *scenario)
{
    return plan_runs_once_a_block(plan, scenario) ? 0 : condition->warmup;
}

guint plan_round_count(const Plan *plan)
{
    return plan->compare.orders ? g_strv_length(plan->compare.orders) : (guint)plan->runs;
}

double plan_block_count(const Plan *plan)
{
    g_autoptr(GArray) configurations = plan_configurations(plan);
    if (plan_compares(plan))
        return (double)plan_round_count(plan) * configurations->len;
    guint conditions = plan->conditions->len - (plan_duet_condition(plan) != NULL);
    return (double)conditions * plan->executions * plan->sessions * configurations->len;
}

GArray *plan_session(const Plan *plan, const Condition *condition, int execution, int session)
{
    g_autoptr(GArray) configurations = plan_configurations(plan);
    g_autoptr(GRand) random = random_stream(plan->seed, "session %s %d %d", condition->name, execution, session);
    g_autofree int *order = g_new(int, configurations->len + 1);
    random_order(random, order, (int)configurations->len);
    GArray *blocks = g_array_new(FALSE, FALSE, sizeof(PlannedBlock));
    for (guint i = 0; i < configurations->len; i++) {
        PlannedBlock block = {condition, g_array_index(configurations, Configuration, order[i]), .execution = execution,
                              .session = session};
        g_array_append_val(blocks, block);
    }
    return blocks;
}

int plan_padding(const Plan *plan, const PlannedBlock *block)
{
    enum { PAGE_BYTES = 4096 };
    g_autoptr(GRand) random =
        random_stream(plan->seed, "padding %d %d %d", block->execution, block->session, block->round);
    return (int)random_below(random, PAGE_BYTES);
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
    if (plan_surveys(plan))
        return plan->time_limit;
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
