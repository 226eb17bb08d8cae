#include "runner/rounds.h"

#include "base/doubles.h"
#include "base/each.h"
#include "base/random.h"
#include "base/units.h"
#include "runner/duet.h"
#include "stats/summary.h"

static const double NOTABLE_SHARE = 0.1;
static const double LONG_WAIT_SECONDS = 10; /* which is announced */

/* A pause of the machine's own can outlast many blocks of a few batches. */
static const double LEAST_HANG_IN_TURNS = 0.25;

/* Groups whose rounds take turns, and which share one budget. */
typedef struct {
    Runner *runner;
    Provenance *provenance;
    Sides *sides;
    GPtrArray *groups; /* of GroupRun */
    StoppingRule rule;
} Suite;

static void announce_duration(const Suite *suite)
{
    const Plan *plan = suite->runner->plan;
    const StoppingRule *rule = &suite->rule;
    double block_seconds = 0;
    FOR_EACH (GroupRun, group, suite->groups)
        for (guint i = 0; i < group->tally->variants; i++)
            block_seconds += group->variants[i].block_estimate + (plan->energy.on ? plan->energy.idle : 0);
    if (block_seconds * rule->least_blocks < LONG_WAIT_SECONDS)
        return;
    guint blocks = plan_round_count(plan);
    if (blocks) {
        runner_event(suite->runner, EVENT_CONTINUED, "%u rounds will take about %s", blocks,
                     format_seconds(blocks * block_seconds).s);
        return;
    }
    size_t first_interval = 1;
    while (interval_sequential_rank(first_interval, rule->alpha) == 0)
        first_interval++;
    double least =
        MAX((double)first_interval * block_seconds, MIN(rule->proof_blocks * block_seconds, rule->least_time));
    double most = rule->max_time > 0 ? rule->max_time : MAX(rule->budget, rule->least_blocks * block_seconds);
    if (least < most)
        runner_event(suite->runner, EVENT_CONTINUED, "this will take at least %s and at most %s",
                     format_seconds(least).s, format_seconds(most).s);
    else
        runner_event(suite->runner, EVENT_CONTINUED, "this will take about %s", format_seconds(most).s);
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

static gboolean check_cut_run(const GroupRun *group, const Variant *variant, GError **error)
{
    const Scenario *scenario = variant->configuration.scenario;
    Summary finished = summary_of(doubles_of(variant->run_seconds), variant->run_seconds->len);
    double lasted = group->runner->deadline - fmin(variant->run_started, variant->side->starting_since);
    if (!isnan(variant->side->starting_since))
        finished = summary_of(&variant->side->start_seconds, variant->side->start_seconds > 0);
    gboolean is_brief = variant->side->life == LIFE_ROUND && finished.n > 0 && lasted < LEAST_HANG_IN_TURNS;
    if (isnan(lasted) || is_brief || !has_hung(group, finished, lasted))
        return TRUE;
    g_set_error(error, NOISEFLOOR_ERROR, ERROR_TIMEOUT, "'%s' timed out: --max-time ran out %s into a run%s, %s%s",
                scenario->name, format_seconds(MAX(lasted, 0)).s,
                scenario->setup || scenario->prepare ? " or its steps" : "",
                finished.n ? "where it usually takes " : "before it had finished one",
                finished.n ? format_seconds(finished.median).s : "");
    return FALSE;
}

static const char *name_of(const GroupRun *group)
{
    return ((const Group *)group->runner->plan->groups->pdata[group->index])->name;
}

static gboolean is_open(const GroupRun *group)
{
    return group->cause == CAUSE_NONE;
}

/* In a suite, a group that fails is void by itself, and that clears the error. */
static gboolean set_aside(GroupRun *group, GError **error)
{
    gboolean is_own = g_error_matches(*error, NOISEFLOOR_ERROR, ERROR_RUN) ||
                      g_error_matches(*error, NOISEFLOOR_ERROR, ERROR_TIMEOUT);
    if (!is_own || group->spoils_all || group->runner->plan->groups->len == 1)
        return FALSE;
    provenance_note(group->provenance, note_new(NOTE_VOID, name_of(group), (*error)->message));
    g_clear_error(error);
    group->cause = CAUSE_FAILURE;
    for (guint i = 0; i < group->tally->variants; i++) {
        ComparedSide *side = group->variants[i].side;
        group->variants[i].run_started = NAN;
        if (side->worker && (side->life == LIFE_ROUND || side->parks))
            worker_park(side->worker); /* as the failure may have harmed the process */
    }
    return TRUE;
}

/* The cap ends an open-ended design in good order, unless it cut off a run that hung. */
static gboolean judge_cap(const Suite *suite, GError **error)
{
    FOR_EACH (GroupRun, group, suite->groups) {
        for (guint i = 0; is_open(group) && i < group->tally->variants; i++)
            if (!check_cut_run(group, &group->variants[i], error) && !set_aside(group, error))
                return FALSE;
        if (is_open(group) && !group->tally->design->open_ended) {
            g_set_error(error, NOISEFLOOR_ERROR, ERROR_STOPPED, "--max-time ran out");
            return FALSE;
        }
        group->cause = is_open(group) ? CAUSE_OUT_OF_TIME : group->cause;
    }
    return TRUE;
}

static void start_clock(const Suite *suite)
{
    double now = connection_clock(suite->runner->connection);
    FOR_EACH (GroupRun, group, suite->groups)
        group->began = now;
    suite->runner->deadline = suite->runner->cap = suite->rule.max_time > 0 ? now + suite->rule.max_time : INFINITY;
}

/* Set-up steps are not measuring, so they do not use up the cap; but each may take no longer than it. */
static gboolean set_up(const Suite *suite, GError **error)
{
    FOR_EACH (ComparedSide, side, sides_all(suite->sides)) {
        start_clock(suite);
        if (!sides_set_up(suite->sides, side, error))
            return FALSE;
    }
    start_clock(suite);
    return TRUE;
}

static gboolean start_sides(const Suite *suite, const GroupRun *group, int round, GError **error)
{
    g_autofree ComparedSide **sides = g_new(ComparedSide *, group->tally->variants);
    for (guint i = 0; i < group->tally->variants; i++)
        sides[i] = group->variants[i].side;
    return sides_start(suite->sides, sides, group->tally->variants, round, error);
}

/* Outside a suite, a group's processes serve no other group, so they need not wait for the round's end. */
static void end_own_sides(const Suite *suite, const GroupRun *group)
{
    if (!group->variants[0].configuration.scenario->workload.suite)
        sides_end_round(suite->sides);
}

static gboolean warm_up(const Suite *suite, GError **error)
{
    FOR_EACH (GroupRun, group, suite->groups) {
        if (!is_open(group))
            continue;
        if (!start_sides(suite, group, 0, error))
            return FALSE;
        if (!warm_up_variants(suite->runner, suite->provenance, group->variants, group->tally->variants, error) &&
            !set_aside(group, error))
            return FALSE;
        end_own_sides(suite, group);
    }
    sides_end_round(suite->sides);
    return TRUE;
}

/* Gives one more round to each group that is open, in an order of its own. */
static gboolean go_round(const Suite *suite, int number, gboolean *any_open, GError **error)
{
    g_autofree int *order = g_new(int, suite->groups->len);
    g_autoptr(GRand) random = random_stream(suite->runner->plan->seed, "suite %d", number);
    random_order(random, order, (int)suite->groups->len);
    *any_open = FALSE;
    for (guint i = 0; i < suite->groups->len; i++) {
        GroupRun *group = suite->groups->pdata[order[i]];
        if (is_open(group) && !group_review(group, error) && !set_aside(group, error))
            return FALSE;
        if (!is_open(group))
            continue;
        *any_open = TRUE;
        if (!start_sides(suite, group, (int)group->tally->rounds + 1, error))
            return FALSE;
        if (!group_measure_round(group, FALSE, NULL, error) && !set_aside(group, error))
            return FALSE;
        end_own_sides(suite, group);
    }
    sides_end_round(suite->sides);
    return TRUE;
}

static gboolean measure_rounds(const Suite *suite, GError **error)
{
    GroupRun *first = suite->groups->pdata[0];
    if (suite->runner->plan->compare.duet)
        return !is_open(first) || duet_measure_group(first, error) || set_aside(first, error);
    gboolean any_open = TRUE;
    for (int number = 1; any_open; number++)
        if (!go_round(suite, number, &any_open, error))
            return FALSE;
    return TRUE;
}

static gboolean measure_suite(const Suite *suite, GError **error)
{
    gboolean fine = set_up(suite, error) && warm_up(suite, error);
    if (fine) {
        announce_duration(suite);
        fine = measure_rounds(suite, error);
    }
    if (g_error_matches(*error, NOISEFLOOR_ERROR, ERROR_STOPPED) && !suite->runner->connection->stop) {
        g_clear_error(error);
        fine = judge_cap(suite, error);
    }
    suite->runner->deadline = suite->runner->cap = INFINITY;
    return fine && sides_finish(suite->sides, error);
}

static void group_run_free(GroupRun *group)
{
    for (guint i = 0; i < group->tally->variants; i++)
        variant_clear(&group->variants[i]);
    g_free(group->variants);
    tally_free(group->tally);
    g_free(group);
}

static void add_group(const Suite *suite, guint index)
{
    const Plan *plan = suite->runner->plan;
    const Group *planned = plan->groups->pdata[index];
    guint count = planned->variants->len;
    GroupRun group = {suite->runner,
                      suite->provenance,
                      index,
                      plan->conditions->pdata[0],
                      g_new(Variant, count),
                      tally_new(&plan->compare, suite->rule, count),
                      .first_started = NAN,
                      .last_ended = NAN};
    for (guint i = 0; i < count; i++)
        variant_init(&group.variants[i], plan_configuration(plan, planned->variants->pdata[i]),
                     sides_add(suite->sides, planned, planned->variants->pdata[i]));
    if (notes_value(suite->runner->known, NOTE_VOID, planned->name))
        group.cause = CAUSE_FAILURE;
    g_ptr_array_add(suite->groups, g_memdup2(&group, sizeof group));
}

/* What one command's set-up step makes, another's could undo; and a duet has blocks of its own. */
static gboolean groups_take_turns(const Plan *plan)
{
    FOR_EACH (Scenario, scenario, plan->scenarios) {
        gboolean has_lasting_step = scenario_is_command(scenario) && (scenario->setup || scenario->cleanup);
        if (has_lasting_step && (!scenario->workload.suite || scenario->workload.parameters))
            return FALSE;
    }
    return !plan->compare.duet;
}

Cause rounds_measure(Runner *runner, Provenance *provenance, GError **error)
{
    const Plan *plan = runner->plan;
    guint together = groups_take_turns(plan) ? plan->groups->len : 1;
    double cap = connection_clock(runner->connection) + plan->compare.stop.max_time;
    Cause cause = CAUSE_NONE;
    for (guint first = 0; first < plan->groups->len; first += together) {
        g_autoptr(Sides) sides = sides_new(runner, provenance);
        g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)group_run_free);
        Suite suite = {runner, provenance, sides, groups, design_rule(plan)};
        if (suite.rule.max_time > 0) /* the groups that remain share the time that remains */
            suite.rule.max_time =
                MAX(cap - connection_clock(runner->connection), 1e-6) * together / (plan->groups->len - first);
        for (guint index = first; index < first + together; index++)
            add_group(&suite, index);
        if (!measure_suite(&suite, error))
            return CAUSE_NONE;
        FOR_EACH (GroupRun, group, groups)
            if (cause != CAUSE_OUT_OF_TIME)
                cause = group->cause == CAUSE_FAILURE ? CAUSE_SETTLED : group->cause;
    }
    return cause;
}
