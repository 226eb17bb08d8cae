#include "compare/doubts.h"

#include "model/facts.h"

/* A worker's least clock step is the cost of reading its clock, unless it is at least this. */
static const double LEAST_REPORTED_TICK_NS = 1e3;

/* A sequential design's workers may report counts, which repeat exactly; no count has a common factor this large. */
static const double LEAST_INFERRED_TICK_NS = 1e6;

/* One look at what two commands left running can differ by this share of a run, though they left the same. */
static const double LEFT_WORK_NOISE = 0.25;

/* Values that a clock has rounded are equal whether or not the times were. */
static void check_clock(const Comparison *comparison, Pair *pair)
{
    if (metric_table[comparison->metric].column == COLUMN_PEAK_RSS) /* which is counted, and may repeat exactly */
        return;
    gboolean in_units = comparison->design->in_units;
    double inferred = in_units || pair->common_step >= LEAST_INFERRED_TICK_NS ? pair->common_step : NAN;
    double reported = pair->clock_step >= LEAST_REPORTED_TICK_NS ? pair->clock_step : NAN;
    double margin = in_units ? pair->margin : pair->margin * pair->medians[SIDE_A];
    if (metric_table[comparison->metric].is_rate)
        margin *= metric_numerator(comparison->metric, pair_series(pair, SIDE_A)->work);
    if (!(fmax(inferred, reported) > margin))
        return;
    /* Nor does a difference of zero then show that B is not faster. */
    gboolean claims_sameness = pair->proof == PROOF_PROVED || (pair->call != CALL_SLOWER && pair->call != CALL_FASTER);
    pair_withhold(comparison, pair, pair->call == CALL_EQUIVALENT, claims_sameness, DOUBT_CLOCK);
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
        pair_withhold(comparison, pair, wins || pair->call == CALL_EQUIVALENT, favoured, doubt);
        if (!question_is_answered(&comparison->rule, pair->call, pair->proof)) /* more blocks would not help */
            pair->doubt = doubt;
    }
}

/* A run that fails early is quick. */
static void check_failures(const Comparison *comparison, Pair *pair)
{
    double gap = series_failed_share(pair_series(pair, SIDE_B)) - series_failed_share(pair_series(pair, SIDE_A));
    if (gap > 0.5)
        pair_withhold(comparison, pair, FALSE, pair->proof == PROOF_PROVED, DOUBT_FAILURES);
}

void doubts_check(const Comparison *comparison, Pair *pair)
{
    check_clock(comparison, pair);
    check_left_work(comparison, pair);
    check_failures(comparison, pair);
    pair->by_total = pair->by_total && pair->call != CALL_UNRESOLVED;
    if (pair->lost_rounds && comparison->rule.requirement != REQUIRE_NOTHING)
        pair->proof = PROOF_REFUTED;
}
