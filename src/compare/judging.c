#include "compare/judging.h"

#include "base/doubles.h"
#include "base/text.h"
#include "compare/counts.h"
#include "compare/doubts.h"
#include "model/facts.h"
#include "stats/ordering.h"
#include "stats/summary.h"

void pair_free(Pair *pair)
{
    if (!pair)
        return;
    g_array_unref(pair->differences);
    g_array_unref(pair->kept);
    g_free(pair);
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
        const Run *a = rounds_run(pair->rounds, round, pair->baseline);
        const Run *b = rounds_run(pair->rounds, round, pair->variant);
        double difference = comparison->design->in_units ? b->value - a->value : b->value / a->value - 1;
        g_array_append_val(pair->differences, difference);
        g_array_append_val(lists[BASELINE], a->value);
        g_array_append_val(lists[CANDIDATE], b->value);
        g_array_append_vals(lists[NUMBER], &(double){a->block->round}, 1);
        g_array_append_val(lists[b->block->position < a->block->position ? RAN_FIRST : RAN_SECOND], difference);
        pair->common_step = common_step(common_step(pair->common_step, a->value), b->value);
        if (metric_table[comparison->metric].column == COLUMN_WALL && !pair->rounds->duet)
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
    gboolean same_output = pair->outputs == OUTPUTS_SAME || pair->outputs == OUTPUTS_EMPTY;
    return same_output && same_settings(a, b) ? 1 : NAN;
}

static gboolean is_silent(const Notes *notes, const Scenario *variant)
{
    return !variant->output && g_strcmp0(notes_value(notes, NOTE_STDOUT, variant->name), "0") == 0;
}

/* What only a record knows of a pair. */
static void describe_recorded(Pair *pair, const Notes *notes)
{
    const Group *group = pair->rounds->group;
    const Scenario *a = group->variants->pdata[pair->baseline];
    const Scenario *b = group->variants->pdata[pair->variant];
    const Scenario *sides[] = {a, b};
    const char *whole_outputs[SIDE_COUNT];
    for (Side side = SIDE_A; side < SIDE_COUNT; side++) {
        pair->left[side] = left_work_of(notes, sides[side]);
        whole_outputs[side] = notes_value(notes, NOTE_OUTPUT, sides[side]->name);
    }
    if (whole_outputs[SIDE_A] && whole_outputs[SIDE_B] && !g_str_equal(whole_outputs[SIDE_A], whole_outputs[SIDE_B]))
        pair->outputs = OUTPUTS_DIFFER;
    if (pair->outputs == OUTPUTS_SAME && is_silent(notes, a) && is_silent(notes, b))
        pair->outputs = OUTPUTS_EMPTY;
    pair->group = group->name;
    pair->timed_unalike = scenario_is_command(a) != scenario_is_command(b);
    pair->work_ratio = work_ratio_of(pair, a, b);
}

static double turned_over(double change)
{
    return 1 / (1 + change) - 1;
}

static void turn_interval(double *middle, double *low, double *high)
{
    double new_low = turned_over(*high);
    *high = turned_over(*low);
    *low = new_low;
    *middle = turned_over(*middle);
}

/* A rate is judged by the time that a unit of its work takes. */
static void turn_into_rate(Pair *pair)
{
    Evidence *evidence = &pair->evidence;
    turn_interval(&evidence->median, &evidence->low, &evidence->high);
    turn_interval(&evidence->total.change, &evidence->total.low, &evidence->total.high);
    turn_interval(&pair->primary.median, &pair->primary.low, &pair->primary.high);
    for (Side side = SIDE_A; side < SIDE_COUNT; side++) {
        pair->medians[side] = 1 / pair->medians[side];
        evidence->stalls[side].median = 1 / evidence->stalls[side].median;
    }
    for (guint i = 0; i < pair->differences->len; i++)
        g_array_index(pair->differences, double, i) = turned_over(g_array_index(pair->differences, double, i));
    pair->change = *evidence;
    pair->when_first = turned_over(pair->when_first);
    pair->when_second = turned_over(pair->when_second);
    pair->drift = -pair->drift;
}

Pair *pair_judge(const Comparison *comparison, const Counted *counted, guint baseline, guint variant)
{
    const Rounds *rounds = counted->rounds;
    Pair *pair = g_new(Pair, 1);
    *pair = (Pair){
        .rounds = rounds,
        .baseline = baseline,
        .variant = variant,
        .lost_rounds = counted->kept->len < rounds->count,
        .labels = {rounds->labels[baseline], rounds->labels[variant]},
        .declared = variant == 1 || comparison->design->judges_all,
        .differences = doubles_new(),
        .kept = g_array_new(FALSE, FALSE, sizeof(guint)),
        .work_ratio = NAN,
    };
    for (guint i = 0; i < counted->kept->len; i++) {
        guint round = g_array_index(counted->kept, guint, i);
        if (!rounds_run(rounds, round, baseline)->rested && !rounds_run(rounds, round, variant)->rested)
            g_array_append_val(pair->kept, round);
    }
    pair->change = pair->evidence = tally_evidence(counted->tally, baseline, variant);
    pair->outputs = compare_outputs(pair);
    if (comparison->noted)
        describe_recorded(pair, comparison->noted);
    gather(comparison, pair);
    comparison->design->judge(comparison, pair);
    if (pair->has_verdict)
        doubts_check(comparison, pair);
    counts_judge(comparison, pair);
    if (comparison->is_void || rounds->void_reason)
        pair->call = CALL_VOID;
    if (rounds->void_reason && !comparison->is_void)
        pair->proof = PROOF_REFUTED;
    if (metric_table[comparison->metric].is_rate)
        turn_into_rate(pair);
    return pair;
}
