/* The runner's walk through a plan's grid. */
#include "base/each.h"
#include "base/units.h"
#include "measure/block.h"
#include "measure/steps.h"

typedef struct {
    Runner *runner;
    Provenance *provenance;
    GString *failures;
    GHashTable *abandoned; /* scenarios that failed before they gave anything */
    int short_blocks, short_in_a_row;
    double rest;           /* owed before the next block */
    double next_execution; /* on link_clock, if the executions are spread */
} Walk;

static gboolean wait_for_turn(Walk *walk, const PlannedBlock *planned)
{
    Runner *runner = walk->runner;
    double spread = walk->next_execution - link_clock(runner->link);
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

/* FALSE if the run must end here. */
static gboolean measure_block(Walk *walk, const PlannedBlock *planned)
{
    const Scenario *scenario = planned->configuration.scenario;
    g_auto(BlockResult) result =
        block_measure(walk->runner, &(BlockJob){.planned = planned, .provenance = walk->provenance});
    if (result.changed) {
        g_string_assign(walk->failures, result.reason);
        return FALSE;
    }
    walk->short_blocks += result.outcome == OUTCOME_SHORT;
    walk->short_in_a_row = result.never_quiet ? walk->short_in_a_row + 1 : 0;
    if (result.outcome == OUTCOME_FAILED || result.outcome == OUTCOME_TIMEOUT) {
        if (!walk->failures->len)
            g_string_printf(walk->failures, "'%s' failed: %s", scenario->name, result.reason);
        if (result.values->len == 0)
            g_hash_table_add(walk->abandoned, (void *)scenario);
    }
    if (walk->short_in_a_row >= planned->condition->most_short_blocks) {
        g_string_printf(walk->failures,
                        "the machine was never quiet: in %s in a row, %s. Close other programs, or choose a condition "
                        "with no gate, such as reference",
                        format_counted(walk->short_in_a_row, "block").s, result.reason);
        return FALSE;
    }
    return result.outcome != OUTCOME_INTERRUPTED;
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
                started = fmin(started, link_clock(runner->link));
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

Event runner_measure_grid(Runner *runner, GString *detail)
{
    g_autoptr(GHashTable) abandoned = g_hash_table_new(NULL, NULL);
    g_autoptr(Provenance) provenance = provenance_new(runner);
    Walk walk = {runner, provenance, detail, abandoned, .next_execution = -INFINITY};
    g_autoptr(GError) error = NULL;
    gboolean whole = steps_build(runner, &error);
    for (int execution = 1; whole && execution <= runner->plan->executions; execution++)
        whole = measure_execution(&walk, execution);
    if (!whole && runner->link->stop) {
        g_string_assign(detail, "it was interrupted");
        return EVENT_STOPPED;
    }
    if (error)
        g_string_assign(detail, error->message);
    if (detail->len)
        return whole || error ? EVENT_FAILED : EVENT_STOPPED;
    if (walk.short_blocks)
        g_string_printf(detail, "%s ended short", format_counted(walk.short_blocks, "block").s);
    return EVENT_FINISHED;
}
