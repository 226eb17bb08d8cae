#include "runner/rounds.h"

#include "base/doubles.h"
#include "base/units.h"
#include "runner/duet.h"
#include "stats/summary.h"

static const double NOTABLE_SHARE = 0.1;
static const double LONG_WAIT_SECONDS = 10; /* which is announced */

static void announce_duration(const GroupRun *group)
{
    const Plan *plan = group->runner->plan;
    const StoppingRule *rule = &group->tally->rule;
    double block_seconds = plan->energy.on ? group->tally->variants * plan->energy.idle : 0;
    for (guint i = 0; i < group->tally->variants; i++)
        block_seconds += group->variants[i].block_estimate;
    if (block_seconds * rule->least_blocks < LONG_WAIT_SECONDS)
        return;
    guint blocks = plan_round_count(plan);
    if (blocks) {
        runner_event(group->runner, EVENT_CONTINUED, "%u blocks will take about %s", blocks,
                     format_seconds(blocks * block_seconds).s);
        return;
    }
    size_t first_interval = 1;
    while (interval_sequential_rank(first_interval, rule->alpha) == 0)
        first_interval++;
    double least =
        MAX((double)first_interval * block_seconds, MIN(rule->proof_blocks * block_seconds, rule->least_time));
    double most = rule->max_time > 0 ? rule->max_time : MAX(rule->budget, rule->least_blocks * block_seconds);
    runner_event(group->runner, EVENT_CONTINUED, "this will take at least %s and at most %s",
                 format_seconds(MIN(least, most)).s, format_seconds(most).s);
}

/* Whether a run that was cut off after LASTED seconds cannot be left out: it hung, or it is a stall unlike any
 * before it, and large enough to change the total. */
static gboolean has_hung(const GroupRun *group, Summary finished, double lasted)
{
    if (finished.n == 0 || lasted >= group->runner->plan->compare.hang * finished.median)
        return TRUE;
    return lasted > group->tally->rule.stall * finished.median && lasted > 2 * finished.max &&
           lasted > NOTABLE_SHARE * finished.mean * (double)finished.n;
}

/* The cap ends an open-ended design in good order, unless it cut off a run that hung. */
static gboolean judge_cap(const GroupRun *group, GError **error)
{
    const Runner *runner = group->runner;
    for (const Variant *variant = group->variants; variant < group->variants + group->tally->variants; variant++) {
        const Scenario *scenario = variant->configuration.scenario;
        Summary finished = summary_of(doubles_of(variant->run_seconds), variant->run_seconds->len);
        double lasted = runner->deadline - variant->run_started;
        if (isnan(lasted) || !has_hung(group, finished, lasted))
            continue;
        g_set_error(error, NOISEFLOOR_ERROR, ERROR_TIMEOUT, "'%s' timed out: --max-time ran out %s into a run%s, %s%s",
                    scenario->name, format_seconds(MAX(lasted, 0)).s,
                    scenario->setup || scenario->prepare ? " or its steps" : "",
                    finished.n ? "where it usually takes " : "before it had finished one",
                    finished.n ? format_seconds(finished.median).s : "");
        return FALSE;
    }
    if (!group->tally->design->open_ended)
        g_set_error(error, NOISEFLOOR_ERROR, ERROR_STOPPED, "--max-time ran out");
    return group->tally->design->open_ended;
}

static gboolean clean_up(GroupRun *group, GError **error)
{
    for (guint i = 0; i < group->tally->variants; i++)
        if (group->variants[i].kept && !worker_finish(group->variants[i].kept, error))
            return variant_blame(&group->variants[i], error);
    return TRUE;
}

static void start_clock(GroupRun *group)
{
    group->began = connection_clock(group->runner->connection);
    group->runner->deadline = group->tally->rule.max_time > 0 ? group->began + group->tally->rule.max_time : INFINITY;
}

/* Set-up steps are not measuring, so they do not use up the cap; but each may take no longer than it. */
static gboolean set_up(GroupRun *group, GError **error)
{
    for (guint i = 0; i < group->tally->variants; i++) {
        start_clock(group);
        if (!variant_set_up(&group->variants[i], group->variants, group->tally->variants, group->runner, error))
            return FALSE;
    }
    start_clock(group);
    return TRUE;
}

static gboolean measure_group(GroupRun *group, GError **error)
{
    Runner *runner = group->runner;
    gboolean fine = set_up(group, error);
    if (fine)
        fine = warm_up_variants(runner, group->provenance, group->variants, group->tally->variants, error);
    if (fine) {
        announce_duration(group);
        fine = runner->plan->compare.duet ? duet_measure_group(group, error) : group_measure_rounds(group, error);
    }
    if (g_error_matches(*error, NOISEFLOOR_ERROR, ERROR_STOPPED) && !runner->connection->stop) {
        g_clear_error(error);
        group->cause = CAUSE_OUT_OF_TIME;
        fine = judge_cap(group, error);
    }
    runner->deadline = INFINITY;
    return fine && clean_up(group, error);
}

Cause rounds_measure(Runner *runner, Provenance *provenance, GError **error)
{
    const Plan *plan = runner->plan;
    double cap = connection_clock(runner->connection) + plan->compare.stop.max_time;
    Cause cause = CAUSE_NONE;
    for (guint index = 0; index < plan->groups->len; index++) {
        const GPtrArray *scenarios = ((const Group *)plan->groups->pdata[index])->variants;
        StoppingRule rule = design_rule(plan);
        if (rule.max_time > 0) /* the groups that remain share the time that remains */
            rule.max_time = MAX(cap - connection_clock(runner->connection), 1e-6) / (plan->groups->len - index);
        g_autoptr(Tally) tally = tally_new(&plan->compare, rule, scenarios->len);
        g_autofree Variant *variants = g_new(Variant, scenarios->len);
        for (guint i = 0; i < scenarios->len; i++)
            variant_init(&variants[i], plan_configuration(plan, scenarios->pdata[i]));
        GroupRun group = {
            runner,           provenance, index, plan->conditions->pdata[0], variants, tally, .first_started = NAN,
            .last_ended = NAN};
        gboolean fine = measure_group(&group, error);
        for (guint i = scenarios->len; i-- > 0;)
            variant_clear(&variants[i]);
        if (!fine)
            return CAUSE_NONE;
        if (cause != CAUSE_OUT_OF_TIME)
            cause = group.cause;
    }
    return cause;
}
