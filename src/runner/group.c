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
    group->spoils_all = result->trouble != 0;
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
        runs[i] = (Run){NULL, NAN, .rested = !earlier};
        char *rest = NULL;
        if (earlier && *earlier) {
            runs[i].value = g_ascii_strtod(earlier, &rest);
            runs[i].mean = g_ascii_strtod(rest, NULL);
        }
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

static BlockJob job_for(const GroupRun *group, const Variant *variant, const PlannedBlock *planned, gboolean hashed)
{
    return (BlockJob){planned,
                      group->provenance,
                      variant->side->worker,
                      variant->batch,
                      .observations = variant->observations,
                      .hashed = hashed};
}

static gboolean measure_one_by_one(GroupRun *group, const int *order, gboolean hashed, BlockResult *results, Run *runs,
                                   GError **error)
{
    for (guint turn = 0, position = 0; turn < group->tally->variants; turn++) {
        guint index = order[turn];
        if (group->tally->resting[index])
            continue;
        PlannedBlock planned = group_next_block(group, index, position++);
        BlockJob job = job_for(group, &group->variants[index], &planned, hashed);
        if (!variant_fits_cap(&group->variants[index], group->runner, error))
            return FALSE;
        variant_start_run(&group->variants[index], group->runner);
        results[index] = block_measure(group->runner, &job);
        if (!group_take_run(group, index, &results[index], &runs[index], error))
            return FALSE;
    }
    return TRUE;
}

static gboolean measure_in_turns(GroupRun *group, const int *order, BlockResult *results, Run *runs, GError **error)
{
    guint count = group->tally->variants;
    if (!variant_fits_cap(&group->variants[0], group->runner, error))
        return FALSE;
    g_autofree PlannedBlock *planned = g_new(PlannedBlock, count);
    g_autofree BlockJob *jobs = g_new(BlockJob, count);
    g_autofree BlockResult *in_order = g_new(BlockResult, count);
    for (guint position = 0; position < count; position++) {
        planned[position] = group_next_block(group, order[position], position);
        jobs[position] = job_for(group, &group->variants[order[position]], &planned[position], FALSE);
        variant_start_run(&group->variants[order[position]], group->runner);
    }
    block_measure_in_turns(group->runner, jobs, count, in_order);
    gboolean any_failed = FALSE;
    for (guint position = 0; position < count; position++) {
        results[order[position]] = in_order[position];
        any_failed = any_failed || (in_order[position].block->outcome != OUTCOME_COMPLETE &&
                                    in_order[position].block->outcome != OUTCOME_INTERRUPTED);
    }
    for (guint i = 0; i < count; i++) {
        gboolean gave_way = any_failed && results[i].block->outcome == OUTCOME_INTERRUPTED;
        runs[i] = (Run){results[i].block, .value = NAN};
        if (!gave_way && !group_take_run(group, i, &results[i], &runs[i], error))
            return FALSE;
    }
    return TRUE;
}

gboolean group_measure_round(GroupRun *group, gboolean hashed, BlockResult *results, GError **error)
{
    Tally *tally = group->tally;
    g_autofree Run *runs = g_new(Run, tally->variants);
    g_autofree BlockResult *own = g_new0(BlockResult, tally->variants);
    g_autofree int *order = g_new(int, tally->variants);
    for (guint i = 0; i < tally->variants; i++)
        runs[i] = (Run){NULL, NAN, .rested = TRUE};
    tally->design->order(group->runner->plan, group->index, (int)tally->rounds + 1, order);
    gboolean measured = group->variants[0].side->life == LIFE_ROUND
                            ? measure_in_turns(group, order, results ? results : own, runs, error)
                            : measure_one_by_one(group, order, hashed, results ? results : own, runs, error);
    if (measured)
        tally_add(tally, runs);
    for (guint i = 0; i < tally->variants; i++)
        block_result_clear(&own[i]);
    return measured;
}

gboolean group_review(GroupRun *group, GError **error)
{
    group_recall(group);
    g_autofree char *void_reason = tally_void_reason(group->tally);
    group_is_over(group);
    return !void_reason || fail_run(error, "%s", void_reason);
}

gboolean group_measure_rounds(GroupRun *group, GError **error)
{
    while (group_review(group, error)) {
        if (group->cause != CAUSE_NONE)
            return TRUE;
        if (!group_measure_round(group, FALSE, NULL, error))
            return FALSE;
    }
    return FALSE;
}
