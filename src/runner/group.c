#include "runner/group.h"

PlannedBlock group_next_block(const GroupRun *group, guint variant, guint position)
{
    return (PlannedBlock){group->condition, group->variants[variant].configuration,
                          .round = (int)group->tally->rounds + 1, .position = (int)position + 1};
}

gboolean group_take_run(GroupRun *group, guint variant, const BlockResult *result, Run *run, GError **error)
{
    const Scenario *scenario = group->variants[variant].configuration.scenario;
    const Block *block = result->block;
    if (block->outcome == OUTCOME_INTERRUPTED) {
        g_set_error(error, NOISEFLOOR_ERROR, ERROR_STOPPED, "stopped");
        return FALSE;
    }
    variant_finish_run(&group->variants[variant], group->runner);
    group->first_started = fmin(group->first_started, block->started);
    group->last_ended = fmax(group->last_ended, block->ended);
    *run = run_of(group->tally->settings, block, plan_warmup(group->runner->plan, group->condition, scenario),
                  workload_work(&scenario->workload));
    g_autofree char *void_reason = run_void_reason(group->tally->settings, scenario->name, *run);
    if (void_reason)
        g_set_error_literal(error, NOISEFLOOR_ERROR, block->outcome == OUTCOME_TIMEOUT ? ERROR_TIMEOUT : ERROR_RUN,
                            void_reason);
    return !void_reason;
}

static gboolean recall_round(const GroupRun *group, Run *runs)
{
    guint found = 0;
    for (guint i = 0; i < group->tally->variants; i++) {
        PlannedBlock planned = group_next_block(group, i, 0);
        const char *earlier = runner_done(group->runner, &planned);
        runs[i] = (Run){NULL, earlier && *earlier ? g_ascii_strtod(earlier, NULL) : NAN, .rested = !earlier};
        found += earlier != NULL;
    }
    return found > 0;
}

void group_recall(GroupRun *group)
{
    g_autofree Run *runs = g_new(Run, group->tally->variants);
    while (g_hash_table_size(group->runner->done) > 0 && recall_round(group, runs))
        tally_add(group->tally, runs);
}

gboolean group_is_over(GroupRun *group)
{
    double elapsed = connection_clock(group->runner->connection) - group->began;
    /* Never more than the analysis will find in the record, so that what is settled here is settled there. */
    double seconds = fmin(fmax(group->last_ended - group->first_started, 0), elapsed);
    group->cause = group->tally->design->may_stop(group->tally, seconds, elapsed);
    return group->cause != CAUSE_NONE;
}

gboolean group_measure_round(GroupRun *group, gboolean hashed, BlockResult *results, GError **error)
{
    Tally *tally = group->tally;
    g_autofree Run *runs = g_new(Run, tally->variants);
    g_autofree int *order = g_new(int, tally->variants);
    tally->design->order(group->runner->plan, group->index, (int)tally->rounds + 1, order);
    for (guint turn = 0, position = 0; turn < tally->variants; turn++) {
        guint index = order[turn];
        Variant *variant = &group->variants[index];
        runs[index] = (Run){NULL, NAN, .rested = TRUE};
        if (tally->resting[index])
            continue;
        PlannedBlock planned = group_next_block(group, index, position++);
        variant_start_run(variant, group->runner);
        g_auto(BlockResult) result = block_measure(
            group->runner, &(BlockJob){&planned, group->provenance, variant->kept, variant->batch, .hashed = hashed});
        if (!group_take_run(group, index, &result, &runs[index], error))
            return FALSE;
        if (results)
            results[index] =
                (BlockResult){g_steal_pointer(&result.block), g_steal_pointer(&result.hash), result.trouble};
    }
    tally_add(tally, runs);
    return TRUE;
}

gboolean group_measure_rounds(GroupRun *group, GError **error)
{
    for (;;) {
        group_recall(group);
        g_autofree char *void_reason = tally_void_reason(group->tally);
        if (void_reason)
            return fail_run(error, "%s", void_reason);
        if (group_is_over(group))
            return TRUE;
        if (!group_measure_round(group, FALSE, NULL, error))
            return FALSE;
    }
}
