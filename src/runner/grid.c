#include "runner/grid.h"

#include "base/each.h"
#include "base/units.h"
#include "runner/block.h"
#include "runner/placement.h"

typedef struct {
    Runner *runner;
    Provenance *provenance;
    GError *error;         /* the first failure, or what ends the walk */
    GHashTable *abandoned; /* scenarios that failed before they gave anything */
    int short_blocks, short_in_a_row;
    double rest;           /* owed before the next block */
    double next_execution; /* on connection_clock, if the executions are spread */
} Walk;

static gboolean wait_for_turn(Walk *walk, const PlannedBlock *planned)
{
    Runner *runner = walk->runner;
    double spread = walk->next_execution - connection_clock(runner->connection);
    gboolean long_wait = spread > MAX(walk->rest, 1);
    double seconds = MAX(spread, walk->rest);
    walk->rest = 0;
    if (long_wait)
        runner_event(runner, EVENT_WAITING, "%s until execution %d", format_seconds(seconds).s, planned->execution);
    if (seconds > 0 && !runner_rest(runner, seconds, planned->condition->gate.window))
        return FALSE;
    if (long_wait)
        runner_event(runner, EVENT_CONTINUED, "%s", "");
    return runner_checkpoint(runner);
}

static gboolean end_walk(Walk *walk, ErrorCode code, const char *reason)
{
    g_clear_error(&walk->error);
    g_set_error_literal(&walk->error, NOISEFLOOR_ERROR, code, reason);
    return FALSE;
}

/* A survey looks all the time. Any other run looks only while other programs are busy. */
static void look_at_others(Runner *runner, const Condition *condition)
{
    static const double BUSY_CPUS = 0.25;
    if (busy_is_rested(runner->busy) &&
        (plan_surveys(runner->plan) ||
         gate_trailing_load(runner->history, condition->gate.window).others_cpus > BUSY_CPUS))
        g_free(runner_look_at_others(runner));
}

/* FALSE if the run must end here. */
static gboolean measure_block(Walk *walk, const PlannedBlock *planned)
{
    const Scenario *scenario = planned->configuration.scenario;
    look_at_others(walk->runner, planned->condition);
    Placement usual = placement_now();
    Placement remedied = placement_with(usual, scenario->remedy);
    g_autoptr(GError) refusal = NULL;
    if (scenario->remedy.kind && !placement_enter(&remedied, &refusal))
        return end_walk(walk, ERROR_RUN, refusal->message);
    g_auto(BlockResult) result =
        block_measure(walk->runner, &(BlockJob){.planned = planned, .provenance = walk->provenance});
    if (scenario->remedy.kind)
        placement_enter(&usual, NULL);
    const Block *block = result.block;
    if (result.trouble == ERROR_CHANGED || result.trouble == ERROR_DECLINED)
        return end_walk(walk, result.trouble, block->reason);
    walk->short_blocks += block->outcome == OUTCOME_SHORT;
    walk->short_in_a_row = result.trouble == ERROR_BUSY ? walk->short_in_a_row + 1 : 0;
    if (block->outcome == OUTCOME_FAILED || block->outcome == OUTCOME_TIMEOUT) {
        if (!walk->error)
            g_set_error(&walk->error, NOISEFLOOR_ERROR, block->outcome == OUTCOME_FAILED ? ERROR_RUN : ERROR_TIMEOUT,
                        "'%s' failed: %s", scenario->name, block->reason);
        if (plan_surveys(walk->runner->plan)) /* whose other scenarios are the same one */
            return FALSE;
        if (block_length(block) == 0)
            g_hash_table_add(walk->abandoned, (void *)scenario);
    }
    if (walk->short_in_a_row < planned->condition->most_short_blocks)
        return block->outcome != OUTCOME_INTERRUPTED;
    g_autofree char *reason =
        g_strdup_printf("the machine was never quiet: in %s in a row, %s. Wait for that to end, or choose a condition "
                        "with no gate, such as reference",
                        format_counted(walk->short_in_a_row, "block").s, block->reason);
    return end_walk(walk, ERROR_BUSY, reason);
}

static gboolean measure_execution(Walk *walk, int execution)
{
    Runner *runner = walk->runner;
    const Plan *plan = runner->plan;
    double started = NAN;
    FOR_EACH (Condition, condition, plan->conditions) {
        for (int session = 1; session <= plan->sessions; session++) {
            g_autoptr(GArray) blocks = plan_session(plan, condition, execution, session);
            int before = runner->blocks_started;
            for (guint i = 0; i < blocks->len; i++) {
                const PlannedBlock *planned = &g_array_index(blocks, PlannedBlock, i);
                if (runner_done(runner, planned) ||
                    g_hash_table_contains(walk->abandoned, planned->configuration.scenario))
                    continue;
                if (!wait_for_turn(walk, planned))
                    return FALSE;
                started = fmin(started, connection_clock(runner->connection));
                if (!measure_block(walk, planned))
                    return FALSE;
            }
            if (runner->blocks_started > before)
                walk->rest = condition->session_delay;
        }
    }
    if (!isnan(started) && plan->executions > 1)
        walk->next_execution = started + plan->spread / (plan->executions - 1);
    return TRUE;
}

static gboolean is_time_up(const Runner *runner, double began)
{
    enum { LEAST_BLOCKS = 6 };
    return plan_surveys(runner->plan) && runner->blocks_started >= LEAST_BLOCKS &&
           connection_clock(runner->connection) - began >= runner->plan->time_limit;
}

Cause grid_measure(Runner *runner, Provenance *provenance, int *short_blocks, GError **error)
{
    g_autoptr(GHashTable) abandoned = g_hash_table_new(NULL, NULL);
    Walk walk = {runner, provenance, NULL, abandoned, .next_execution = -INFINITY};
    double began = connection_clock(runner->connection);
    gboolean whole = TRUE;
    int execution = 1;
    for (; whole && execution <= runner->plan->executions && !is_time_up(runner, began); execution++)
        whole = measure_execution(&walk, execution);
    if (plan_surveys(runner->plan))
        g_free(runner_look_at_others(runner));
    if (!whole && runner->connection->stop)
        end_walk(&walk, ERROR_STOPPED, "stopped");
    *short_blocks = walk.short_blocks;
    if (walk.error)
        g_propagate_error(error, walk.error);
    return execution > runner->plan->executions ? CAUSE_COMPLETE : CAUSE_OUT_OF_TIME;
}
