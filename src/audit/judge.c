#include "audit/judge.h"

#include "audit/facts.h"
#include "base/doubles.h"
#include "stats/summary.h"

/* A worker's least clock step is the cost of reading its clock, unless it is at least this. */
static const double LEAST_REPORTED_TICK_NS = 1e3;

/* A sequential design's workers may report counts, which repeat exactly; no count has a common factor this large. */
static const double LEAST_INFERRED_TICK_NS = 1e6;

/* One look at what two commands left running can differ by this share of a run, though they left the same. */
static const double LEFT_WORK_NOISE = 0.25;

/* Takes back the call, or the proof, or both. The first doubt that costs the answer is the one that is told. */
static void withhold(const Comparison *comparison, Pair *pair, gboolean call, gboolean proof, Doubt doubt)
{
    gboolean was_answered = question_is_answered(&comparison->rule, pair->call, pair->proof);
    if (call)
        pair->call = CALL_UNRESOLVED;
    if (proof)
        pair->proof = PROOF_UNDECIDED;
    if (was_answered && !question_is_answered(&comparison->rule, pair->call, pair->proof))
        pair->doubt = doubt;
}

/* The median difference in each order of running. */
static GArray *medians_by_order(const Pair *pair)
{
    g_autoptr(GHashTable) by_order =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    for (guint i = 0; i < pair->kept->len; i++) {
        g_autoptr(GString) order = g_string_new(NULL);
        for (guint variant = 0; variant < pair->rounds->variants; variant++)
            g_string_append_printf(
                order, "%d ", rounds_run(pair->rounds, g_array_index(pair->kept, guint, i), variant)->block->session);
        if (!g_hash_table_contains(by_order, order->str))
            g_hash_table_insert(by_order, g_strdup(order->str), doubles_new());
        g_array_append_val(g_hash_table_lookup(by_order, order->str), g_array_index(pair->differences, double, i));
    }
    GArray *medians = doubles_new();
    g_autoptr(GList) groups = g_hash_table_get_values(by_order);
    for (const GList *group = groups; group; group = group->next) {
        const GArray *differences = group->data;
        double median = summary_median(doubles_of(differences), differences->len);
        g_array_append_val(medians, median);
    }
    return medians;
}

/* With too few orders for an interval over them, each order's median must lie on the call's side. */
static void check_orders(const Comparison *comparison, Pair *pair, const GArray *medians)
{
    Summary range = summary_of(doubles_of(medians), medians->len);
    gboolean has_interval = pair->sensitivity.k > 0;
    double low = has_interval ? pair->sensitivity.low : range.min;
    double high = has_interval ? pair->sensitivity.high : range.max;
    gboolean call_stands = has_interval
                               ? interval_call(&pair->sensitivity, pair->margin) == pair->call
                               : call_fits(pair->call, low, pair->margin) && call_fits(pair->call, high, pair->margin);
    Proof by_order = requirement_shown(comparison->rule.requirement, low, high, range.median, pair->margin);
    withhold(comparison, pair, !call_stands, by_order != pair->proof, DOUBT_ORDER);
}

static void judge_fixed(const Comparison *comparison, Pair *pair)
{
    const double *differences = doubles_of(pair->differences);
    guint count = pair->differences->len;
    g_autoptr(GArray) medians = medians_by_order(pair);
    pair->primary = interval_fixed(differences, count, comparison->rule.alpha);
    /* Six orders cannot give more than 96.9%, so a suite's shared alpha applies to the primary interval alone. */
    pair->sensitivity = interval_fixed(doubles_of(medians), medians->len, comparison->alpha);
    pair->hodges_lehmann = interval_hodges_lehmann(differences, count, comparison->rule.alpha);
    pair->margin = comparison->margin_time > 0 ? comparison->margin_time * 1e9
                                               : fmax(comparison->rule.margin * pair->medians[SIDE_A], 0);
    for (guint i = 0; i < count; i++)
        pair->below_resolution += fabs(differences[i]) < pair->resolution;
    pair->has_verdict = !comparison->is_void && pair->rounds->count >= comparison->planned_blocks;
    if (!pair->has_verdict)
        return;
    const Interval *primary = &pair->primary;
    Requirement requirement = comparison->rule.requirement;
    pair->call = interval_call(primary, pair->margin);
    pair->proof = requirement_shown(requirement, primary->low, primary->high, primary->median, pair->margin);

    /* A margin in percent bounds the ratio of the totals, and one in time the mean difference. */
    double mean = summary_mean(differences, count);
    gboolean relative = comparison->margin_time == 0 && pair->medians[SIDE_A] > 0;
    double total = relative ? pair->evidence.total.change * pair->medians[SIDE_A] : mean;
    Proof with_total = requirement_shown(requirement, primary->low, primary->high, total, pair->margin);
    withhold(comparison, pair, !call_fits(pair->call, total, pair->margin), with_total != pair->proof, DOUBT_TOTAL);
    check_orders(comparison, pair, medians);
}

static gboolean would_answer(const Comparison *comparison, const Evidence *evidence, double seconds)
{
    Judgement judgement = sequential_judge(evidence, &comparison->rule, seconds, TRUE);
    return question_is_answered(&comparison->rule, judgement.call, judgement.proof);
}

/* Lifts the rule's conditions one by one, until the typical interval gives an answer. */
static Doubt find_doubt(const Comparison *comparison, Evidence evidence, double seconds)
{
    evidence.blocks = MAX(evidence.blocks, (size_t)comparison->rule.proof_blocks);
    if (would_answer(comparison, &evidence, seconds))
        return DOUBT_BLOCKS;
    if (would_answer(comparison, &evidence, INFINITY))
        return DOUBT_EARLY;
    double total = evidence.total.change;
    gboolean stalled = evidence.stalls[SIDE_A].count > 0 || evidence.stalls[SIDE_B].count > 0;
    if (stalled && (total > evidence.high + comparison->rule.margin || total < evidence.low - comparison->rule.margin))
        return DOUBT_TOTAL;
    evidence.total.change = evidence.median;
    return would_answer(comparison, &evidence, INFINITY) ? DOUBT_TOTAL : DOUBT_NOISE;
}

static void judge_sequential(const Comparison *comparison, Pair *pair)
{
    const StoppingRule *rule = &comparison->rule;
    double seconds = rounds_seconds(pair->rounds);
    gboolean settled = sequential_settled(&pair->evidence, rule, seconds);
    pair->margin = rule->margin;
    pair->has_verdict = !comparison->is_void;
    if (pair->has_verdict && (settled || comparison->state == EVENT_FINISHED)) {
        Judgement judgement = sequential_judge(&pair->evidence, rule, seconds, !settled);
        pair->call = judgement.call;
        pair->proof = judgement.proof;
        pair->by_total = judgement.by_total;
    }
    if (!question_is_answered(&comparison->rule, pair->call, pair->proof))
        pair->doubt = find_doubt(comparison, pair->evidence, seconds);
}

/* Values that a clock has rounded are equal whether or not the times were. */
static void check_clock(const Comparison *comparison, Pair *pair)
{
    gboolean fixed = comparison->design == DESIGN_FIXED;
    double inferred = fixed || pair->common_step >= LEAST_INFERRED_TICK_NS ? pair->common_step : NAN;
    double reported = pair->clock_step >= LEAST_REPORTED_TICK_NS ? pair->clock_step : NAN;
    double margin = fixed ? pair->margin : pair->margin * pair->medians[SIDE_A];
    if (!(fmax(inferred, reported) > margin))
        return;
    /* Nor does a difference of zero then show that B is not faster. */
    gboolean claims_sameness = pair->proof == PROOF_PROVED || (pair->call != CALL_SLOWER && pair->call != CALL_FASTER);
    withhold(comparison, pair, pair->call == CALL_EQUIVALENT, claims_sameness, DOUBT_CLOCK);
}

/* Whether SIDE's good showing could be owed to work that it left running, which was not timed. */
static gboolean owes_to_left_work(const Comparison *comparison, const Pair *pair, Side side)
{
    LeftWork own = pair->left[side];
    LeftWork other = pair->left[!side];
    if (!own.any || own.busy)
        return own.any;
    if (isinf(own.seconds))
        return !isinf(other.seconds);
    double run = facts_of(pair_series(pair, side)).block_seconds;
    double lead = facts_of(pair_series(pair, !side)).block_seconds - run;
    double excess = own.seconds - (isinf(other.seconds) ? 0 : other.seconds);
    return excess > fmax(lead / 2, run * (other.any ? LEFT_WORK_NOISE : comparison->rule.margin));
}

static void check_left_work(const Comparison *comparison, Pair *pair)
{
    for (Side side = SIDE_A; side < SIDE_COUNT; side++) {
        if (!owes_to_left_work(comparison, pair, side))
            continue;
        gboolean wins = pair->call == (side == SIDE_A ? CALL_SLOWER : CALL_FASTER);
        gboolean favoured = pair->proof == (side == SIDE_A ? PROOF_REFUTED : PROOF_PROVED);
        if (comparison->rule.requirement == REQUIRE_EQUIVALENT)
            favoured = wins || pair->proof == PROOF_PROVED;
        Doubt doubt = side == SIDE_A ? DOUBT_LEFT_BY_A : DOUBT_LEFT_BY_B;
        withhold(comparison, pair, wins || pair->call == CALL_EQUIVALENT, favoured, doubt);
        if (!question_is_answered(&comparison->rule, pair->call, pair->proof)) /* more blocks would not help */
            pair->doubt = doubt;
    }
}

void judge_pair(const Comparison *comparison, Pair *pair)
{
    if (comparison->design == DESIGN_FIXED)
        judge_fixed(comparison, pair);
    else
        judge_sequential(comparison, pair);
    if (comparison->is_void)
        pair->call = CALL_VOID;
    if (!pair->has_verdict)
        return;
    check_clock(comparison, pair);
    check_left_work(comparison, pair);
    pair->by_total = pair->by_total && pair->call != CALL_UNRESOLVED;
    gboolean dropped_any = pair->differences->len < pair->rounds->count;
    if (dropped_any && comparison->design == DESIGN_FIXED && comparison->rule.requirement != REQUIRE_NOTHING)
        pair->proof = PROOF_REFUTED;
}
