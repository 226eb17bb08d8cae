/* The runner's side of a comparison: blocks of every variant once, until its design says to stop. */
#include "base/doubles.h"
#include "base/each.h"
#include "base/error.h"
#include "base/units.h"
#include "measure/block.h"
#include "measure/steps.h"
#include "measure/warm_up.h"
#include "plan/resolve.h"
#include "record/rounds.h"
#include "stats/rule.h"
#include "stats/summary.h"

static const double NOTABLE_SHARE = 0.1;

/* One group of variants. */
typedef struct {
    Runner *runner;
    Provenance *provenance;
    const Condition *condition;
    StoppingRule rule;
    guint first, count;
    Variant variants[PLAN_MOST_VARIANTS];
    Sequence sequences[PLAN_MOST_VARIANTS]; /* each variant against the first */
    int dropped;
    double began;                     /* on link_clock */
    double first_started, last_ended; /* of this pass's blocks, as the record has them */
} Group;

static void announce_duration(const Group *group)
{
    const Plan *plan = group->runner->plan;
    const StoppingRule *rule = &group->rule;
    double block_seconds = plan->energy.on ? group->count * plan->energy.idle : 0;
    for (guint i = 0; i < group->count; i++)
        block_seconds += group->variants[i].block_estimate;
    if (block_seconds == 0)
        return;
    if (plan->compare.orders) {
        guint blocks = g_strv_length(plan->compare.orders);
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

static double estimate_of(const Group *group, const Scenario *scenario, const GArray *values)
{
    const Plan *plan = group->runner->plan;
    Rule rule = {0};
    rule_parse(plan->compare.rule, &rule, NULL);
    guint warmup = MIN((guint)plan_warmup(plan, group->condition, scenario), values->len);
    return rule_reduce(rule, FALSE, doubles_of(values) + warmup, values->len - warmup);
}

/* *ESTIMATE is NaN if the run is one that a fixed design drops. */
static gboolean measure_variant(Group *group, const PlannedBlock *planned, Variant *variant, double *estimate,
                                GError **error)
{
    const CompareSettings *settings = &group->runner->plan->compare;
    const Scenario *scenario = planned->configuration.scenario;
    BlockJob job = {planned, group->provenance, .worker = variant->kept, .batch = variant->batch};
    variant_start_run(variant, group->runner);
    g_auto(BlockResult) result = block_measure(group->runner, &job);
    if (result.outcome == OUTCOME_INTERRUPTED) {
        g_set_error(error, NOISEFLOOR_ERROR, ERROR_STOPPED, "stopped");
        return FALSE;
    }
    variant_finish_run(variant, group->runner);
    group->first_started = fmin(group->first_started, result.started);
    group->last_ended = result.ended;
    if (outcome_voids(result.outcome, settings->design)) {
        fail_run(error, "%s", result.reason);
        return variant_blame(variant, error);
    }
    *estimate = result.outcome == OUTCOME_COMPLETE ? estimate_of(group, scenario, result.values) : NAN;
    if (settings->design == DESIGN_SEQUENTIAL && !(*estimate > 0))
        return fail_run(error, "the %s of '%s' read 0, which gives no ratio; compare with --metric wall",
                        compare_metric_names[settings->metric], scenario->name);
    return TRUE;
}

/* Fills PLANNED by position and ESTIMATES by variant. TRUE if an earlier pass measured the whole block. */
static gboolean plan_round(const Group *group, int block, const int *order, PlannedBlock *planned, double *estimates)
{
    gboolean done = TRUE;
    for (guint position = 0; position < group->count; position++) {
        Configuration configuration = group->variants[order[position]].configuration;
        planned[position] = (PlannedBlock){group->condition, configuration, block, (int)position + 1};
        const char *earlier = runner_done(group->runner, &planned[position]);
        estimates[order[position]] = earlier && *earlier ? g_ascii_strtod(earlier, NULL) : NAN;
        done = done && earlier;
    }
    return done;
}

static gboolean is_over(const Group *group, int blocks)
{
    double elapsed = link_clock(group->runner->link) - group->began;
    /* Never more than the analysis will find in the record, so that what is settled here is settled there. */
    double seconds = fmin(fmax(group->last_ended - group->first_started, 0), elapsed);
    gboolean settled = TRUE;
    for (guint i = 1; settled && i < group->count; i++) {
        Evidence evidence = sequence_evidence(&group->sequences[i], &group->rule);
        settled = sequential_settled(&evidence, &group->rule, seconds);
    }
    return settled || sequential_spent(blocks, &group->rule, elapsed) || blocks * group->count >= PLAN_MOST_BLOCKS;
}

static gboolean add_round(Group *group, const double *estimates, GError **error)
{
    const CompareSettings *settings = &group->runner->plan->compare;
    gboolean whole = TRUE;
    for (guint i = 0; i < group->count; i++)
        whole = whole && !isnan(estimates[i]);
    group->dropped += !whole;
    for (guint i = 1; whole && i < group->count && !settings->orders; i++)
        sequence_add(&group->sequences[i], estimates[0], estimates[i]);
    return group->dropped <= settings->most_dropped || fail_run(error, "%d blocks were dropped", group->dropped);
}

/* Blocks that an earlier pass measured are all taken, so that the decision to stop rests on the whole record. */
static gboolean measure_rounds(Group *group, GError **error)
{
    char *const *orders = group->runner->plan->compare.orders;
    for (int blocks = 0; !orders || orders[blocks]; blocks++) {
        int order[PLAN_MOST_VARIANTS];
        PlannedBlock planned[PLAN_MOST_VARIANTS];
        double estimates[PLAN_MOST_VARIANTS];
        plan_variant_order(group->runner->plan, group->first, blocks + 1, order);
        gboolean done = plan_round(group, blocks + 1, order, planned, estimates);
        if (!done && !orders && is_over(group, blocks))
            break;
        for (guint position = 0; !done && position < group->count; position++) {
            int index = order[position];
            if (!measure_variant(group, &planned[position], &group->variants[index], &estimates[index], error))
                return FALSE;
        }
        if (!add_round(group, estimates, error))
            return FALSE;
    }
    return TRUE;
}

/* Whether a run that was cut off after LASTED seconds cannot be left out: it hung, or it is a stall unlike any
 * before it, and large enough to change the total. */
static gboolean has_hung(const Group *group, Summary finished, double lasted)
{
    if (finished.n == 0 || lasted >= group->runner->plan->compare.hang * finished.median)
        return TRUE;
    return lasted > group->rule.stall * finished.median && lasted > 2 * finished.max &&
           lasted > NOTABLE_SHARE * finished.mean * (double)finished.n;
}

/* The cap ends a sequential design in good order, unless it cut off a run that hung. */
static gboolean judge_cap(const Group *group, GError **error)
{
    const Runner *runner = group->runner;
    for (const Variant *variant = group->variants; variant < group->variants + group->count; variant++) {
        const Scenario *scenario = variant->configuration.scenario;
        Summary finished = summary_of(doubles_of(variant->run_seconds), variant->run_seconds->len);
        double lasted = runner->deadline - variant->run_started;
        if (isnan(lasted) || !has_hung(group, finished, lasted))
            continue;
        return fail_run(error, "'%s' timed out: --max-time ran out %s into a run%s, %s%s", scenario->name,
                        format_seconds(MAX(lasted, 0)).s, scenario->setup || scenario->prepare ? " or its steps" : "",
                        finished.n ? "where it usually takes " : "before it had finished one",
                        finished.n ? format_seconds(finished.median).s : "");
    }
    if (runner->plan->compare.orders)
        g_set_error(error, NOISEFLOOR_ERROR, ERROR_STOPPED, "--max-time ran out");
    return !runner->plan->compare.orders;
}

static gboolean clean_up(Group *group, GError **error)
{
    for (guint i = 0; i < group->count; i++)
        if (group->variants[i].kept && !worker_finish(group->variants[i].kept, error))
            return variant_blame(&group->variants[i], error);
    return TRUE;
}

static void start_clock(Group *group)
{
    group->began = link_clock(group->runner->link);
    group->runner->deadline = group->rule.max_time > 0 ? group->began + group->rule.max_time : INFINITY;
}

/* Set-up steps are not measuring, so they do not use up the cap; but each may take no longer than it. */
static gboolean set_up(Group *group, GError **error)
{
    for (guint i = 0; i < group->count; i++) {
        start_clock(group);
        if (!variant_set_up(&group->variants[i], group->runner, error))
            return FALSE;
    }
    start_clock(group);
    return TRUE;
}

static gboolean measure_group(Group *group, GError **error)
{
    Runner *runner = group->runner;
    gboolean fine =
        set_up(group, error) && warm_up_variants(runner, group->provenance, group->variants, group->count, error);
    if (fine) {
        announce_duration(group);
        fine = measure_rounds(group, error);
    }
    if (g_error_matches(*error, NOISEFLOOR_ERROR, ERROR_STOPPED) && !runner->link->stop) {
        g_clear_error(error);
        fine = judge_cap(group, error);
    }
    runner->deadline = INFINITY;
    return fine && clean_up(group, error);
}

static gboolean measure_groups(Runner *runner, Provenance *provenance, GError **error)
{
    const Plan *plan = runner->plan;
    g_autoptr(GArray) configurations = plan_configurations(plan);
    double cap = link_clock(runner->link) + plan->compare.stop.max_time;
    gboolean fine = TRUE;
    for (guint first = 0; fine && first < plan->scenarios->len; first += plan_group_size(plan, first)) {
        Group group = {.runner = runner,
                       .provenance = provenance,
                       .condition = plan->conditions->pdata[0],
                       .rule = plan_stopping_rule(plan),
                       .first = first,
                       .count = plan_group_size(plan, first),
                       .first_started = NAN,
                       .last_ended = NAN};
        if (group.rule.max_time > 0) /* the groups that remain share the time that remains */
            group.rule.max_time =
                MAX(cap - link_clock(runner->link), 1e-6) * group.count / (plan->scenarios->len - first);
        for (guint i = 0; i < group.count; i++) {
            variant_init(&group.variants[i], g_array_index(configurations, Configuration, first + i));
            sequence_init(&group.sequences[i]);
        }
        fine = measure_group(&group, error);
        for (guint i = 0; i < group.count; i++) {
            variant_clear(&group.variants[i]);
            sequence_clear(&group.sequences[i]);
        }
    }
    return fine;
}

Event runner_measure_pairs(Runner *runner, GString *detail)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Provenance) provenance = provenance_new(runner);
    gboolean ready = steps_build(runner, &error) && provenance_declare_setting(provenance, &error);
    if (ready && measure_groups(runner, provenance, &error))
        return EVENT_FINISHED;
    g_string_assign(detail, runner->link->stop ? "it was interrupted" : error->message);
    /* A build that fails on a resume leaves the earlier blocks as good as they were. */
    gboolean resumable = runner->link->stop || (!ready && runner->pass > 1) ||
                         g_error_matches(error, NOISEFLOOR_ERROR, ERROR_STOPPED) ||
                         g_error_matches(error, NOISEFLOOR_ERROR, ERROR_DECLINED);
    return resumable ? EVENT_STOPPED : EVENT_FAILED;
}
