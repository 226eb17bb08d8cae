#include "runner/grid.h"

#include "base/each.h"
#include "base/text.h"
#include "base/units.h"
#include "compare/duet.h"
#include "runner/block.h"
#include "runner/duet.h"
#include "runner/placement.h"
#include "runner/written.h"

typedef struct {
    Runner *runner;
    Provenance *provenance;
    GError *error;         /* the first failure, or what ends the walk */
    GHashTable *abandoned; /* scenarios that failed before they gave anything */
    GHashTable *begun;     /* scenarios that have had a block in this pass */
    DuetCheck alone;       /* of a survey's plain blocks */
    int short_blocks, short_in_a_row;
    int executions;        /* that are done */
    double began;          /* on connection_clock */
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

/* Where blocks are many and short, only the first has an untimed run. */
static int untimed_runs(Walk *walk, const Scenario *scenario)
{
    const Plan *plan = walk->runner->plan;
    gboolean is_first = g_hash_table_add(walk->begun, (void *)scenario);
    if (!scenario_is_command(scenario) || workload_reports(&scenario->workload))
        return 0;
    if (plan->runs && plan->warmup >= 0)
        return is_first ? plan->warmup : 0;
    return is_first || !(plan->runs || plan_surveys(plan));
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
        block_measure(walk->runner, &(BlockJob){planned, walk->provenance, .untimed = untimed_runs(walk, scenario)});
    if (scenario->remedy.kind)
        placement_enter(&usual, NULL);
    const Block *block = result.block;
    if (result.trouble == ERROR_CHANGED || result.trouble == ERROR_DECLINED)
        return end_walk(walk, result.trouble, block->reason);
    if (plan_surveys(walk->runner->plan) && !scenario->remedy.kind && block_is_whole(block))
        duet_check_add(&walk->alone, block, block, plan_warmup(walk->runner->plan, planned->condition, scenario));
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
        for (int session = 1; session <= plan->sessions && !condition->duet; session++) {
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

/* The time is up once a survey has used this SHARE of it. Returns FALSE if the run must end. */
static gboolean measure_executions(Walk *walk, double share)
{
    enum { LEAST_BLOCKS = 6 };
    const Runner *runner = walk->runner;
    while (walk->executions < runner->plan->executions) {
        if (plan_surveys(runner->plan) && runner->blocks_started >= LEAST_BLOCKS &&
            connection_clock(runner->connection) - walk->began >= share * runner->plan->time_limit)
            return TRUE;
        if (!measure_execution(walk, ++walk->executions))
            return FALSE;
    }
    return TRUE;
}

/* A survey runs its scenario beside itself only if it computes on one CPU, and has not been seen to write a file. */
static gboolean may_run_twice(const Walk *walk, GHashTable *files)
{
    g_autoptr(GHashTable) written = written_since(walk->runner, walk->runner->plan->scenarios->pdata[0], files);
    g_autofree char *objection = duet_objection(&walk->alone, 0, NAMES("", ""));
    return !objection && g_hash_table_size(written) == 0;
}

/* A failure here only ends the duet. */
static gboolean measure_duets(Walk *walk, const Condition *duet)
{
    Runner *runner = walk->runner;
    const Plan *plan = runner->plan;
    gboolean whole = TRUE;
    for (int round = 1; whole && round <= plan->executions; round++) {
        double left = walk->began + plan->time_limit - connection_clock(runner->connection);
        PlannedBlock planned[2];
        BlockJob jobs[2];
        for (int i = 0; i < 2; i++) {
            planned[i] = (PlannedBlock){duet, plan_configuration(plan, plan->scenarios->pdata[(round + i) % 2]),
                                        .execution = round, .session = 1};
            jobs[i] = (BlockJob){&planned[i], walk->provenance, .limit = plan->time_limit};
        }
        if (left <= 0 || runner_done(runner, &planned[0]))
            break;
        BlockResult results[2];
        block_measure_duet(runner, jobs, duet_cpu(runner, round), results);
        for (int i = 0; i < 2; i++) {
            whole = whole && block_is_whole(results[i].block);
            block_result_clear(&results[i]);
        }
    }
    return !runner_must_stop(runner);
}

static gboolean measure_survey(Walk *walk)
{
    static const double BEFORE_THE_DUET = 0.8;
    const Condition *duet = plan_duet_condition(walk->runner->plan);
    g_autoptr(GHashTable) files = written_look(walk->runner, walk->runner->plan->scenarios->pdata[0]);
    gboolean whole = measure_executions(walk, BEFORE_THE_DUET);
    if (whole && duet && may_run_twice(walk, files))
        whole = measure_duets(walk, duet);
    whole = whole && measure_executions(walk, 1);
    g_free(runner_look_at_others(walk->runner));
    return whole;
}

Cause grid_measure(Runner *runner, Provenance *provenance, int *short_blocks, GError **error)
{
    g_autoptr(GHashTable) abandoned = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) begun = g_hash_table_new(NULL, NULL);
    Walk walk = {runner,
                 provenance,
                 NULL,
                 abandoned,
                 begun,
                 .began = connection_clock(runner->connection),
                 .next_execution = -INFINITY};
    duet_check_init(&walk.alone, plan_has_only_commands(runner->plan));
    gboolean whole = plan_surveys(runner->plan) ? measure_survey(&walk) : measure_executions(&walk, 1);
    duet_check_clear(&walk.alone);
    if (!whole && runner->connection->stop)
        end_walk(&walk, ERROR_STOPPED, "stopped");
    *short_blocks = walk.short_blocks;
    if (walk.error)
        g_propagate_error(error, walk.error);
    return walk.executions == runner->plan->executions ? CAUSE_COMPLETE : CAUSE_OUT_OF_TIME;
}
