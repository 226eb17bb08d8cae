#include "compare/comparison.h"

#include "base/doubles.h"
#include "base/each.h"
#include "base/error.h"
#include "base/text.h"
#include "compare/doubts.h"
#include "compare/rounds.h"
#include "compare/tally.h"
#include "model/facts.h"
#include "model/schedule.h"
#include "stats/ordering.h"
#include "stats/summary.h"

static void pair_free(Pair *pair)
{
    g_array_unref(pair->differences);
    g_array_unref(pair->kept);
    g_free(pair);
}

static Comparison *comparison_new(const CompareSettings *settings, GPtrArray *notes)
{
    Comparison *comparison = g_new(Comparison, 1);
    *comparison = (Comparison){
        .design = design_of(settings),
        .metric = compared_metric(settings),
        .rule = settings->stop,
        .alpha = settings->stop.alpha,
        .margin_time = settings->margin_time,
        .same_output = settings->same_output,
        .state = EVENT_FINISHED,
        .rounds = g_ptr_array_new_with_free_func((GDestroyNotify)rounds_free),
        .pairs = g_ptr_array_new_with_free_func((GDestroyNotify)pair_free),
        .dropped = g_ptr_array_new_with_free_func(g_free),
        .notes = notes,
        .context = g_ptr_array_new_with_free_func(g_free),
    };
    return comparison;
}

void comparison_free(Comparison *comparison)
{
    if (!comparison)
        return;
    g_ptr_array_unref(comparison->pairs);
    g_ptr_array_unref(comparison->rounds);
    g_ptr_array_unref(comparison->dropped);
    g_ptr_array_unref(comparison->notes);
    g_ptr_array_unref(comparison->context);
    g_free(comparison->detail);
    g_free(comparison);
}

/* Takes REASON, which may be NULL. The first one stands. */
static void make_void(Comparison *comparison, char *reason)
{
    if (reason && !comparison->is_void) {
        comparison->is_void = TRUE;
        text_take(&comparison->detail, reason);
    } else {
        g_free(reason);
    }
}

/* A run that voids the comparison need not be in a whole round. */
static void check_runs(Comparison *comparison, const CompareSettings *settings, const Series *series,
                       const GPtrArray *blocks)
{
    FOR_EACH (Block, block, blocks) {
        gboolean ended = block->outcome != OUTCOME_STARTED && block->outcome != OUTCOME_INTERRUPTED;
        if (ended && (block->outcome != OUTCOME_COMPLETE || block_is_read(block)))
            make_void(comparison,
                      run_void_reason(settings, series->id.scenario, run_of(settings, block, series->warmup)));
    }
}

/* One group's rounds, added up. */
typedef struct {
    const Rounds *rounds;
    Tally *tally;
    GArray *kept; /* of guint: the rounds that are not dropped */
} Counted;

static Counted count_rounds(Comparison *comparison, const CompareSettings *settings, const Rounds *rounds)
{
    Counted counted = {rounds, tally_new(settings, comparison->rule, rounds->variants),
                       g_array_new(FALSE, FALSE, sizeof(guint))};
    for (guint variant = 0; variant < rounds->variants; variant++) {
        check_runs(comparison, settings, rounds->series[variant], rounds->series[variant]->blocks);
        check_runs(comparison, settings, rounds->series[variant], rounds->series[variant]->uncounted);
    }
    for (guint round = 0; round < rounds->count; round++) {
        const Run *runs = rounds_run(rounds, round, 0);
        const Run *spoilt = tally_add(counted.tally, runs);
        if (spoilt)
            g_ptr_array_add(comparison->dropped, g_strdup_printf("block %d, %s: %s", spoilt->block->round,
                                                                 rounds->series[spoilt - runs]->id.scenario,
                                                                 text_or(spoilt->block->reason, "it gave no value")));
        else
            g_array_append_val(counted.kept, round);
    }
    make_void(comparison, tally_void_reason(counted.tally));
    return counted;
}

static double median_of(const GArray *values)
{
    return summary_median(doubles_of(values), values->len);
}

/* The step of the clock, as far as the values show it: their greatest common divisor if they are whole. */
static double common_step(double step, double value)
{
    if (isnan(step) || value != floor(value))
        return NAN;
    while (value > 0) {
        double rest = fmod(step, value);
        step = value;
        value = rest;
    }
    return step;
}

static void gather(const Comparison *comparison, Pair *pair)
{
    enum { BASELINE, CANDIDATE, NUMBER, RAN_FIRST, RAN_SECOND, LISTS };
    GArray *lists[LISTS];
    for (int i = 0; i < LISTS; i++)
        lists[i] = doubles_new();
    pair->clock_step = NAN;
    for (guint i = 0; i < pair->kept->len; i++) {
        guint round = g_array_index(pair->kept, guint, i);
        const Run *a = rounds_run(pair->rounds, round, 0);
        const Run *b = rounds_run(pair->rounds, round, pair->variant);
        double difference = comparison->design->in_units ? b->value - a->value : b->value / a->value - 1;
        g_array_append_val(pair->differences, difference);
        g_array_append_val(lists[BASELINE], a->value);
        g_array_append_val(lists[CANDIDATE], b->value);
        g_array_append_vals(lists[NUMBER], &(double){a->block->round}, 1);
        g_array_append_val(lists[b->block->position < a->block->position ? RAN_FIRST : RAN_SECOND], difference);
        pair->common_step = common_step(common_step(pair->common_step, a->value), b->value);
        if (comparison->metric == METRIC_WALL)
            pair->clock_step = fmax(pair->clock_step, fmax(a->block->clock_step, b->block->clock_step));
    }
    pair->resolution = fmax(pair->common_step, pair->clock_step);
    pair->medians[0] = median_of(lists[BASELINE]);
    pair->medians[1] = median_of(lists[CANDIDATE]);
    pair->when_first = median_of(lists[RAN_FIRST]);
    pair->when_second = median_of(lists[RAN_SECOND]);
    pair->drift = ordering_spearman(doubles_of(lists[NUMBER]), doubles_of(pair->differences), pair->kept->len);
    for (int i = 0; i < LISTS; i++)
        g_array_unref(lists[i]);
}

static Outputs compare_outputs(const Pair *pair)
{
    Facts a = facts_of(pair_series(pair, SIDE_A));
    Facts b = facts_of(pair_series(pair, SIDE_B));
    if (!a.hashes || !b.hashes)
        return OUTPUTS_UNKNOWN;
    return a.first_hash == b.first_hash && a.hashes + b.hashes == 2 ? OUTPUTS_SAME : OUTPUTS_DIFFER;
}

static LeftWork left_work_of(const Notes *notes, const Scenario *variant)
{
    const char *noted = notes_value(notes, NOTE_LEFT, variant->name);
    double seconds = 0;
    if (!noted)
        return (LeftWork){0};
    return (LeftWork){TRUE, parse_number(noted, &seconds) ? seconds : INFINITY, g_str_equal(noted, "busy")};
}

static gboolean same_settings(const Scenario *a, const Scenario *b)
{
    g_autofree char *ours = a->env ? g_strjoinv("\n", a->env) : NULL;
    g_autofree char *theirs = b->env ? g_strjoinv("\n", b->env) : NULL;
    return g_strcmp0(ours, theirs) == 0 && g_strcmp0(a->input, b->input) == 0 && a->workload.size == b->workload.size;
}

/* The work is declared; or it is taken to be the same if the same settings gave the same output. */
static double work_ratio_of(const Pair *pair, const Scenario *a, const Scenario *b)
{
    double declared = series_work_ratio(pair_series(pair, SIDE_A), pair_series(pair, SIDE_B));
    if (!isnan(declared))
        return declared;
    return pair->outputs == OUTPUTS_SAME && same_settings(a, b) ? 1 : NAN;
}

/* What only a record knows of a pair. */
static void describe_recorded(Pair *pair, const Notes *notes)
{
    const Group *group = pair->rounds->group;
    const Scenario *a = group->variants->pdata[0];
    const Scenario *b = group->variants->pdata[pair->variant];
    const Scenario *sides[] = {a, b};
    const char *whole_outputs[SIDE_COUNT];
    for (Side side = SIDE_A; side < SIDE_COUNT; side++) {
        pair->labels[side] = text_or(sides[side]->label, pair->labels[side]);
        pair->left[side] = left_work_of(notes, sides[side]);
        whole_outputs[side] = notes_value(notes, NOTE_OUTPUT, sides[side]->name);
    }
    if (whole_outputs[SIDE_A] && whole_outputs[SIDE_B] && !g_str_equal(whole_outputs[SIDE_A], whole_outputs[SIDE_B]))
        pair->outputs = OUTPUTS_DIFFER;
    pair->group = group->name;
    pair->timed_unalike = scenario_is_command(a) != scenario_is_command(b);
    pair->work_ratio = work_ratio_of(pair, a, b);
}

/* A CSV file has no NOTES. */
static void add_pair(Comparison *comparison, const Counted *counted, guint variant, const Notes *notes)
{
    const Rounds *rounds = counted->rounds;
    Pair *pair = g_new(Pair, 1);
    *pair = (Pair){
        .rounds = rounds,
        .variant = variant,
        .labels = {rounds->series[0]->id.scenario, rounds->series[variant]->id.scenario},
        .declared = variant == 1 || comparison->design->judges_all,
        .differences = doubles_new(),
        .kept = g_array_ref(counted->kept),
        .work_ratio = NAN,
    };
    g_ptr_array_add(comparison->pairs, pair);
    pair->change = pair->evidence = sequence_evidence(&counted->tally->sequences[variant], &comparison->rule);
    pair->outputs = compare_outputs(pair);
    if (notes)
        describe_recorded(pair, notes);
    gather(comparison, pair);
    comparison->design->judge(comparison, pair);
    if (pair->has_verdict)
        doubts_check(comparison, pair);
    if (comparison->is_void)
        pair->call = CALL_VOID;
}

/* All groups are counted before any is judged, as one can make the whole comparison void. */
static void judge_groups(Comparison *comparison, const CompareSettings *settings, const Notes *notes)
{
    guint count = comparison->rounds->len;
    comparison->unit = metric_unit(comparison->metric, ((const Rounds *)comparison->rounds->pdata[0])->series[0]);
    comparison->difference_unit = comparison->design->in_units ? comparison->unit : UNIT_CHANGE;
    g_autofree Counted *groups = g_new(Counted, count);
    for (guint i = 0; i < count; i++)
        groups[i] = count_rounds(comparison, settings, comparison->rounds->pdata[i]);
    for (guint i = 0; i < count; i++) {
        for (guint variant = 1; variant < groups[i].rounds->variants; variant++)
            add_pair(comparison, &groups[i], variant, notes);
        tally_free(groups[i].tally);
        g_array_unref(groups[i].kept);
    }
}

static void describe_context(Comparison *comparison, const Notes *notes)
{
    FOR_EACH (Note, note, notes->all) {
        g_autofree char *line = note_describe(note);
        if (note->kind == NOTE_HARDWARE || note->kind == NOTE_INPUT)
            g_ptr_array_add(comparison->context, g_steal_pointer(&line));
        else if (note->kind == NOTE_COMMIT)
            g_ptr_array_add(
                comparison->context,
                g_strdup_printf("%s (%s)", line, text_or(notes_value(notes, NOTE_CHANGES, note->subject), "?")));
    }
}

Comparison *comparison_of_record(const Record *record)
{
    const Plan *plan = record->plan;
    const Progress *progress = record_state(record);
    Comparison *comparison = comparison_new(&plan->compare, notes_for_people(progress->notes));
    comparison->plan = plan;
    comparison->rule = design_rule(plan);
    comparison->planned_rounds = plan_round_count(plan);
    comparison->state = progress->state;
    comparison->is_void = progress->state == EVENT_FAILED;
    comparison->detail = g_strdup(text_or(progress->detail, comparison->is_void ? "it failed" : ""));
    FOR_EACH (Group, group, plan->groups)
        g_ptr_array_add(comparison->rounds, rounds_of_record(record, group));
    judge_groups(comparison, &plan->compare, progress->notes);
    describe_context(comparison, progress->notes);
    return comparison;
}

Comparison *comparison_of_study(const Study *study, const char *const *names, const CompareSettings *settings,
                                GError **error)
{
    if (!study->paired || study->series->len < 2 || study->series->len > PLAN_MOST_VARIANTS) {
        fail_input(error,
                   "a paired verdict needs one run of 2 to %d variants, with the columns block, position and variant. "
                   "For results that were recorded apart, use: noisefloor claim --baseline OLD --candidate NEW",
                   PLAN_MOST_VARIANTS);
        return NULL;
    }
    Rounds *rounds = rounds_of_study(study, names, settings, error);
    if (!rounds)
        return NULL;
    Comparison *comparison = comparison_new(settings, g_ptr_array_new());
    g_ptr_array_add(comparison->rounds, rounds);
    int numbers = 0;
    if (rounds->count)
        numbers = 1 + rounds_run(rounds, rounds->count - 1, 0)->block->round - rounds_run(rounds, 0, 0)->block->round;
    if (numbers > (int)rounds->count)
        g_ptr_array_add(
            comparison->context,
            g_strdup_printf("The file skips %s. If those were left out for their results, the verdict does not hold.",
                            format_counted(numbers - (int)rounds->count, "block number").s));
    judge_groups(comparison, settings, NULL);
    return comparison;
}

Proof comparison_proof(const Comparison *comparison)
{
    gboolean covers_all = !comparison->plan || design_check_requirement(comparison->plan, NULL);
    Proof overall = covers_all && comparison->state == EVENT_FINISHED ? PROOF_PROVED : PROOF_UNDECIDED;
    FOR_EACH (Pair, pair, comparison->pairs)
        if (pair->declared && overall != PROOF_REFUTED && pair->proof != PROOF_PROVED)
            overall = pair->proof;
    return overall;
}

/* Whether the pair fails for another reason than its verdict. Too close to call is not the same as not measured. */
static gboolean has_failed(const Comparison *comparison, const Pair *pair)
{
    if (comparison->same_output && pair->outputs != OUTPUTS_SAME && (pair->declared || pair->outputs == OUTPUTS_DIFFER))
        return TRUE;
    if (!pair->declared)
        return FALSE;
    if (!pair->has_verdict || pair->differences->len == 0)
        return TRUE;
    gboolean undecided = comparison->rule.requirement != REQUIRE_NOTHING && pair->proof == PROOF_UNDECIDED;
    return undecided && (pair->primary.k == 0 || pair->doubt == DOUBT_LEFT_BY_A || pair->doubt == DOUBT_LEFT_BY_B);
}

int comparison_status(const Comparison *comparison)
{
    static const int by_proof[] = {[PROOF_PROVED] = 0, [PROOF_REFUTED] = 3, [PROOF_UNDECIDED] = 4};
    if (comparison->state != EVENT_FINISHED)
        return ERROR_RUN;
    FOR_EACH (Pair, pair, comparison->pairs)
        if (has_failed(comparison, pair))
            return ERROR_RUN;
    return comparison->rule.requirement == REQUIRE_NOTHING ? 0 : by_proof[comparison_proof(comparison)];
}
