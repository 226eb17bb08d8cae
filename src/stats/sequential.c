#include "stats/sequential.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "base/doubles.h"

const char *const call_names[] = {"unresolved", "faster", "slower", "equivalent", "void", NULL};
const char *const requirement_names[] = {"nothing", "faster", "not-slower", "equivalent", NULL};
const char *const proof_names[] = {"undecided", "proved", "refuted", NULL};

/* So many times the blocks of a proof tell as much of the stalls as the least time does, however short they are. */
enum { PROOFS_THAT_SHOW_STALLS = 5 };

int proof_status(Proof proof)
{
    static const int statuses[] = {[PROOF_PROVED] = 0, [PROOF_REFUTED] = 3, [PROOF_UNDECIDED] = 4};
    return statuses[proof];
}

void sequence_init(Sequence *sequence)
{
    *sequence = (Sequence){.sorted_logs = doubles_new(), .sorted_runs = {doubles_new(), doubles_new()}};
}

void sequence_clear(Sequence *sequence)
{
    g_clear_pointer(&sequence->sorted_logs, g_array_unref);
    for (int side = 0; side < SIDE_COUNT; side++)
        g_clear_pointer(&sequence->sorted_runs[side], g_array_unref);
}

static guint count_up_to(const GArray *sorted, double value)
{
    guint low = 0;
    for (guint high = sorted->len; low < high;) {
        guint middle = (low + high) / 2;
        if (g_array_index(sorted, double, middle) <= value)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void insert_sorted(GArray *sorted, double value)
{
    g_array_insert_val(sorted, count_up_to(sorted, value), value);
}

void sequence_add_with_means(Sequence *sequence, const double values[SIDE_COUNT], const double means[SIDE_COUNT])
{
    totals_add(&sequence->totals, means[SIDE_A], means[SIDE_B]);
    if (values[SIDE_A] <= 0 || values[SIDE_B] <= 0)
        return;
    insert_sorted(sequence->sorted_logs, log(values[SIDE_B] / values[SIDE_A]));
    for (int side = 0; side < SIDE_COUNT; side++)
        insert_sorted(sequence->sorted_runs[side], means[side]);
}

void sequence_add(Sequence *sequence, double a, double b)
{
    const double values[SIDE_COUNT] = {a, b};
    sequence_add_with_means(sequence, values, values);
}

static Stalls stalls_among(const GArray *sorted, double factor)
{
    const double *runs = doubles_of(sorted);
    guint usual = count_up_to(sorted, factor * gsl_stats_median_from_sorted_data(runs, 1, sorted->len));
    size_t count = sorted->len - usual;
    return (Stalls){count, count ? gsl_stats_median_from_sorted_data(runs + usual, 1, count) : NAN};
}

Evidence sequence_evidence(const Sequence *sequence, const StoppingRule *rule)
{
    size_t count = sequence->sorted_logs->len;
    size_t k = interval_sequential_rank(count, rule->alpha);
    Interval logs = interval_of_sorted(doubles_of(sequence->sorted_logs), count, k, 1 - rule->alpha);
    size_t strict_k = interval_sequential_rank(count, rule->alpha * rule->early_share);
    Interval strict = interval_of_sorted(doubles_of(sequence->sorted_logs), count, strict_k, NAN);
    return (Evidence){
        .blocks = count,
        .k = logs.k,
        .median = expm1(logs.median),
        .low = expm1(logs.low),
        .high = expm1(logs.high),
        .convincing = strict.low > 0 || strict.high < 0,
        .total = totals_change(&sequence->totals, rule->alpha * rule->total_share),
        .stalls = {stalls_among(sequence->sorted_runs[SIDE_A], rule->stall),
                   stalls_among(sequence->sorted_runs[SIDE_B], rule->stall)},
    };
}

Call interval_call(const Interval *interval, double margin)
{
    if (interval->low > -margin && interval->high < margin)
        return CALL_EQUIVALENT;
    if (interval->low > 0)
        return CALL_SLOWER;
    return interval->high < 0 ? CALL_FASTER : CALL_UNRESOLVED;
}

gboolean call_fits(Call call, double change, double margin)
{
    switch (call) {
    case CALL_FASTER: return change < 0;
    case CALL_SLOWER: return change > 0;
    case CALL_EQUIVALENT: return fabs(change) < margin;
    default: return TRUE;
    }
}

static Proof proof_from(gboolean proved, gboolean refuted)
{
    if (proved)
        return PROOF_PROVED;
    return refuted ? PROOF_REFUTED : PROOF_UNDECIDED;
}

Proof requirement_shown(Requirement requirement, double low, double high, double total, double margin)
{
    gboolean not_faster = low > -margin && total > -margin;
    gboolean not_slower = high < margin && total < margin;
    gboolean slower = low > margin && total > 0;
    gboolean faster = high < -margin && total < 0;
    switch (requirement) {
    case REQUIRE_FASTER: return proof_from(faster && total < -margin, not_faster);
    case REQUIRE_NOT_SLOWER: return proof_from(not_slower, slower);
    case REQUIRE_EQUIVALENT: return proof_from(not_faster && not_slower, faster || slower);
    default: return PROOF_UNDECIDED;
    }
}

static Call call_of_total(const TotalChange *total, double margin)
{
    if (total->low > margin)
        return CALL_SLOWER;
    return total->high < -margin ? CALL_FASTER : CALL_UNRESOLVED;
}

/* Which sides may come out well by their typical run. Early on, a few stalls say little about how many will come. */
typedef struct {
    gboolean a, b;
} Trusted;

static Call call_of_typical(const Evidence *evidence, double margin, Trusted trusted, gboolean enough_blocks)
{
    Call call = CALL_UNRESOLVED;
    if (evidence->low > -margin && evidence->high < margin && enough_blocks && trusted.a && trusted.b)
        call = CALL_EQUIVALENT;
    else if (evidence->low > 0 && evidence->median > margin && trusted.a)
        call = CALL_SLOWER;
    else if (evidence->high < 0 && evidence->median < -margin && trusted.b)
        call = CALL_FASTER;
    return call_fits(call, evidence->total.change, margin) ? call : CALL_UNRESOLVED;
}

static Proof proof_of_typical(const Evidence *evidence, const StoppingRule *rule, Trusted trusted)
{
    Proof proof =
        requirement_shown(rule->requirement, evidence->low, evidence->high, evidence->total.change, rule->margin);
    gboolean stands = proof == PROOF_PROVED ? trusted.b : trusted.a;
    if (rule->requirement == REQUIRE_EQUIVALENT && proof == PROOF_PROVED)
        stands = trusted.a && trusted.b;
    else if (rule->requirement == REQUIRE_EQUIVALENT)
        stands = evidence->median > 0 ? trusted.a : trusted.b;
    return stands ? proof : PROOF_UNDECIDED;
}

Judgement sequential_judge(const Evidence *evidence, const StoppingRule *rule, double seconds, gboolean spent)
{
    const TotalChange *total = &evidence->total;
    gboolean late = seconds >= rule->least_time;
    gboolean stalls_are_known = late || evidence->blocks >= PROOFS_THAT_SHOW_STALLS * (size_t)rule->proof_blocks;
    Trusted trusted = {stalls_are_known || !evidence->stalls[SIDE_A].count,
                       stalls_are_known || !evidence->stalls[SIDE_B].count};
    gboolean enough_blocks =
        evidence->blocks >= (size_t)rule->proof_blocks || (spent && evidence->blocks >= (size_t)rule->least_blocks);
    Judgement judgement = {.call = call_of_typical(evidence, rule->margin, trusted, enough_blocks),
                           .proof = proof_of_typical(evidence, rule, trusted)};
    /* Half of all false calls would come early, when more blocks are still cheap. */
    if (!late && !spent && !evidence->convincing && judgement.call != CALL_EQUIVALENT)
        judgement.call = CALL_UNRESOLVED;
    Call in_total = call_of_total(total, rule->margin);
    if (in_total != CALL_UNRESOLVED) {
        judgement.by_total =
            in_total != judgement.call || evidence->median < total->low || evidence->median > total->high;
        judgement.call = in_total;
        judgement.proof = requirement_shown(rule->requirement, total->low, total->high, total->change, rule->margin);
    }
    if (judgement.proof == PROOF_PROVED && !enough_blocks)
        judgement.proof = PROOF_UNDECIDED;
    return judgement;
}

gboolean sequential_precise(const Evidence *evidence, const StoppingRule *rule)
{
    return rule->precision == 0 || (evidence->high - evidence->median <= rule->precision &&
                                    evidence->median - evidence->low <= rule->precision);
}

gboolean question_is_answered(const StoppingRule *rule, Call call, Proof proof)
{
    return rule->requirement != REQUIRE_NOTHING ? proof != PROOF_UNDECIDED : call != CALL_UNRESOLVED;
}

gboolean sequential_settled(const Evidence *evidence, const StoppingRule *rule, double seconds)
{
    if (evidence->blocks < (size_t)rule->proof_blocks && seconds < rule->least_time)
        return FALSE;
    if (!sequential_precise(evidence, rule))
        return FALSE;
    Judgement judgement = sequential_judge(evidence, rule, seconds, FALSE);
    return question_is_answered(rule, judgement.call, judgement.proof);
}

gboolean sequential_spent(size_t blocks, const StoppingRule *rule, double elapsed)
{
    if (rule->blocks > 0 && blocks >= (size_t)rule->blocks)
        return TRUE;
    if (rule->max_time > 0 || rule->blocks > 0)
        return rule->max_time > 0 && elapsed >= rule->max_time;
    return elapsed >= rule->budget && blocks >= (size_t)rule->least_blocks;
}
