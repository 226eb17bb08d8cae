/* The runner's side of a comparison: blocks of every variant once, until its design says to stop. */
#include "base/doubles.h"
#include "base/each.h"
#include "base/error.h"
#include "base/units.h"
#include "measure/block.h"
#include "measure/provenance.h"
#include "plan/resolve.h"
#include "stats/rule.h"

/* One group of variants. */
typedef struct {
    Runner *runner;
    Provenance *provenance;
    const Condition *condition;
    StoppingRule rule;
    guint first, count;
    Configuration variants[PLAN_MOST_VARIANTS];
    Worker *kept[PLAN_MOST_VARIANTS]; /* a command's worker lasts, as each of its runs is a fresh process anyway */
    Sequence sequences[PLAN_MOST_VARIANTS]; /* each variant against the first */
    int dropped;
    double began;
} Group;

static gboolean blame(const Configuration *variant, GError **error)
{
    g_prefix_error(error, "'%s' failed: ", variant->scenario->name);
    return FALSE;
}

static Reply *warm_up(Group *group, guint index, double *seconds, GError **error)
{
    const Scenario *scenario = group->variants[index].scenario;
    g_autoptr(Worker) worker = worker_new(group->runner, group->variants[index]);
    double started = link_clock(group->runner->link);
    if (!worker_start(worker, observe_start_limit(scenario, group->condition), error))
        return NULL;
    Reply *reply = observe_untimed(worker, observe_time_limit(scenario, group->condition), error);
    double operation = reply ? fmax(reply_number(reply, "wall_ns"), 0) / 1e9 : 0;
    *seconds += scenario->command && !scenario->prepare
                    ? operation
                    : link_clock(group->runner->link) - started + operation * (group->runner->plan->observations - 1);
    if (scenario->command)
        group->kept[index] = g_steal_pointer(&worker);
    return reply;
}

static void announce_duration(const Group *group, double block_seconds)
{
    const Plan *plan = group->runner->plan;
    const StoppingRule *rule = &group->rule;
    block_seconds += plan->energy.on ? group->count * plan->energy.idle : 0;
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
        MAX((double)first_interval * block_seconds, MIN(rule->least_blocks * block_seconds, rule->least_time));
    double most = rule->max_time > 0 ? rule->max_time : MAX(rule->budget, rule->least_blocks * block_seconds);
    runner_event(group->runner, EVENT_CONTINUED, "this will take at least %s and at most %s",
                 format_seconds(MIN(least, most)).s, format_seconds(most).s);
}

static gboolean warm_up_all(Group *group, GError **error)
{
    g_autoptr(Reply) first = NULL;
    double seconds = 0;
    for (guint i = 0; i < group->count; i++) {
        g_autoptr(Reply) reply = warm_up(group, i, &seconds, error);
        if (!reply)
            return blame(&group->variants[i], error);
        gboolean apart = g_strcmp0(group->variants[0].scenario->dir, group->variants[i].scenario->dir) != 0;
        if (apart && !provenance_check_imports(first, reply, error))
            return FALSE;
        if (i == 0)
            first = g_steal_pointer(&reply);
    }
    announce_duration(group, seconds);
    return TRUE;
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
static gboolean measure_variant(Group *group, const PlannedBlock *planned, guint index, double *estimate,
                                GError **error)
{
    BlockJob job = {planned, group->kept[index], provenance_check_inputs, group->provenance};
    g_auto(BlockResult) result = block_measure(group->runner, &job);
    gboolean fixed = group->runner->plan->compare.design == DESIGN_FIXED;
    *estimate =
        result.outcome == OUTCOME_COMPLETE ? estimate_of(group, planned->configuration.scenario, result.values) : NAN;
    if (result.outcome == OUTCOME_INTERRUPTED)
        return fail_run(error, "stopped");
    if (result.outcome == OUTCOME_TIMEOUT || (result.outcome != OUTCOME_COMPLETE && !fixed)) {
        fail_run(error, "%s", result.reason);
        return blame(&planned->configuration, error);
    }
    if (!fixed && !(*estimate > 0))
        return fail_run(error, "the %s of '%s' read 0, which gives no ratio; compare with --metric wall",
                        compare_metric_names[group->runner->plan->compare.metric],
                        planned->configuration.scenario->name);
    return TRUE;
}

static gboolean measure_round(Group *group, int block, GError **error)
{
    int order[PLAN_MOST_VARIANTS];
    PlannedBlock planned[PLAN_MOST_VARIANTS];
    double estimates[PLAN_MOST_VARIANTS];
    plan_variant_order(group->runner->plan, group->first, block, order);
    gboolean done = TRUE;
    for (guint position = 0; position < group->count; position++) {
        planned[position] =
            (PlannedBlock){group->condition, group->variants[order[position]], block, (int)position + 1};
        const char *earlier = runner_done(group->runner, &planned[position]);
        estimates[order[position]] = earlier && *earlier ? g_ascii_strtod(earlier, NULL) : NAN;
        done = done && earlier;
    }
    gboolean whole = TRUE;
    for (guint position = 0; position < group->count; position++) {
        double *estimate = &estimates[order[position]];
        if (!done && !measure_variant(group, &planned[position], order[position], estimate, error))
            return FALSE;
        whole = whole && !isnan(*estimate);
    }
    group->dropped += !whole;
    for (guint i = 1; whole && i < group->count && !group->runner->plan->compare.orders; i++)
        sequence_add(&group->sequences[i], estimates[0], estimates[i]);
    if (group->dropped > group->runner->plan->compare.most_dropped)
        return fail_run(error, "%d blocks were dropped", group->dropped);
    return TRUE;
}

static gboolean is_over(const Group *group, int blocks)
{
    const Plan *plan = group->runner->plan;
    if (plan->compare.orders)
        return !plan->compare.orders[blocks];
    double elapsed = link_clock(group->runner->link) - group->began;
    gboolean settled = TRUE;
    for (guint i = 1; settled && i < group->count; i++)
        settled = sequence_may_stop(&group->sequences[i], &group->rule, elapsed);
    return settled || sequential_spent(blocks, &group->rule, elapsed) || blocks * group->count >= PLAN_MOST_BLOCKS;
}

static gboolean measure_group(Group *group, GError **error)
{
    Runner *runner = group->runner;
    for (guint i = 0; i < group->count; i++)
        sequence_init(&group->sequences[i]);
    group->began = link_clock(runner->link);
    runner->deadline = group->rule.max_time > 0 ? group->began + group->rule.max_time : INFINITY;
    gboolean fine = warm_up_all(group, error);
    for (int blocks = 0; fine && !is_over(group, blocks); blocks++)
        fine = measure_round(group, blocks + 1, error);
    if (!fine && runner_must_stop(runner) && !runner->link->stop && !runner->plan->compare.orders) {
        g_clear_error(error);
        fine = TRUE;
    }
    runner->deadline = INFINITY;
    for (guint i = 0; i < group->count; i++) {
        worker_free(group->kept[i]);
        sequence_clear(&group->sequences[i]);
    }
    return fine;
}

static gboolean measure_groups(Runner *runner, gboolean *capped, GError **error)
{
    const Plan *plan = runner->plan;
    g_autoptr(Provenance) provenance = block_build_all(runner, error) ? provenance_declare(runner, error) : NULL;
    if (!provenance)
        return FALSE;
    g_autoptr(GArray) configurations = plan_configurations(plan);
    double cap = link_clock(runner->link) + plan->compare.stop.max_time;
    for (guint first = 0; first < plan->scenarios->len; first += plan_group_size(plan, first)) {
        Group group = {runner,
                       provenance,
                       plan->conditions->pdata[0],
                       plan_stopping_rule(plan),
                       first,
                       .count = plan_group_size(plan, first)};
        memcpy(group.variants, &g_array_index(configurations, Configuration, first),
               group.count * sizeof(Configuration));
        if (group.rule.max_time > 0) /* the groups that remain share the time that remains */
            group.rule.max_time =
                MAX(cap - link_clock(runner->link), 1e-6) * group.count / (plan->scenarios->len - first);
        if (!measure_group(&group, error)) {
            *capped = group.rule.max_time > 0 && link_clock(runner->link) >= group.began + group.rule.max_time;
            return FALSE;
        }
    }
    return TRUE;
}

Event runner_measure_pairs(Runner *runner, GString *detail)
{
    g_autoptr(GError) error = NULL;
    gboolean capped = FALSE;
    if (measure_groups(runner, &capped, &error))
        return EVENT_FINISHED;
    gboolean stopped = runner->link->stop || capped;
    g_string_assign(detail, !stopped ? error->message : capped ? "--max-time ran out" : "it was interrupted");
    return stopped ? EVENT_STOPPED : EVENT_FAILED;
}
