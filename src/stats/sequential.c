#include "stats/sequential.h"

#include <math.h>

#include "base/doubles.h"

const char *const call_names[] = {"unresolved", "faster", "slower", "equivalent", "void", NULL};
const char *const requirement_names[] = {"nothing", "faster", "not-slower", "equivalent", NULL};
const char *const proof_names[] = {"undecided", "proved", "refuted", NULL};

void sequence_init(Sequence *sequence)
{
    *sequence = (Sequence){doubles_new(), 0, 0};
}

void sequence_clear(Sequence *sequence)
{
    g_clear_pointer(&sequence->sorted_logs, g_array_unref);
}

void sequence_add(Sequence *sequence, double a, double b)
{
    double log_ratio = log(b / a);
    guint low = 0;
    for (guint high = sequence->sorted_logs->len; low < high;) {
        guint middle = (low + high) / 2;
        if (g_array_index(sequence->sorted_logs, double, middle) <= log_ratio)
            low = middle + 1;
        else
            high = middle;
    }
    g_array_insert_val(sequence->sorted_logs, low, log_ratio);
    sequence->total_a += a;
    sequence->total_b += b;
}

Evidence sequence_evidence(const Sequence *sequence, double alpha)
{
    size_t count = sequence->sorted_logs->len;
    Interval logs =
        interval_of_sorted(doubles_of(sequence->sorted_logs), count, interval_sequential_rank(count, alpha), 1 - alpha);
    double total = count ? sequence->total_b / sequence->total_a - 1 : NAN;
    return (Evidence){count, logs.k, expm1(logs.median), expm1(logs.low), expm1(logs.high), total};
}

Call sequential_call(const Evidence *evidence, const StoppingRule *rule)
{
    double margin = rule->margin;
    if (evidence->blocks >= (size_t)rule->proof_blocks && evidence->low > -margin && evidence->high < margin &&
        fabs(evidence->total) < margin)
        return CALL_EQUIVALENT;
    if (evidence->low > 0 && evidence->median > margin && evidence->total > 0)
        return CALL_SLOWER;
    if (evidence->high < 0 && evidence->median < -margin && evidence->total < 0)
        return CALL_FASTER;
    return CALL_UNRESOLVED;
}

Call interval_call(const Interval *interval, double margin)
{
    if (interval->low > -margin && interval->high < margin)
        return CALL_EQUIVALENT;
    if (interval->low > 0)
        return CALL_SLOWER;
    return interval->high < 0 ? CALL_FASTER : CALL_UNRESOLVED;
}

static Proof proof_from(gboolean proved, gboolean refuted)
{
    if (proved)
        return PROOF_PROVED;
    return refuted ? PROOF_REFUTED : PROOF_UNDECIDED;
}

Proof requirement_shown(Requirement requirement, double low, double high, double margin)
{
    gboolean faster = high < -margin;
    gboolean not_faster = low > -margin;
    gboolean slower = low > margin;
    gboolean not_slower = high < margin;
    switch (requirement) {
    case REQUIRE_FASTER: return proof_from(faster, not_faster);
    case REQUIRE_NOT_SLOWER: return proof_from(not_slower, slower);
    case REQUIRE_EQUIVALENT: return proof_from(not_faster && not_slower, faster || slower);
    default: return PROOF_UNDECIDED;
    }
}

Proof sequential_proof(const Evidence *evidence, const StoppingRule *rule)
{
    Proof shown = requirement_shown(rule->requirement, evidence->low, evidence->high, rule->margin);
    Proof by_total = requirement_shown(rule->requirement, evidence->total, evidence->total, rule->margin);
    if (shown == PROOF_PROVED && (by_total != PROOF_PROVED || evidence->blocks < (size_t)rule->proof_blocks))
        return PROOF_UNDECIDED;
    return shown;
}

gboolean sequential_precise(const Evidence *evidence, const StoppingRule *rule)
{
    return rule->precision == 0 || (evidence->high - evidence->median <= rule->precision &&
                                    evidence->median - evidence->low <= rule->precision);
}

gboolean sequential_settled(const Evidence *evidence, const StoppingRule *rule, double elapsed)
{
    if ((evidence->blocks < (size_t)rule->least_blocks && elapsed < rule->least_time) ||
        !sequential_precise(evidence, rule))
        return FALSE;
    if (rule->requirement != REQUIRE_NOTHING)
        return sequential_proof(evidence, rule) != PROOF_UNDECIDED;
    return sequential_call(evidence, rule) != CALL_UNRESOLVED;
}

/* Most false calls come from a burst of load across the first few dozen blocks, when more blocks are still cheap. */
gboolean sequence_may_stop(const Sequence *sequence, const StoppingRule *rule, double elapsed)
{
    Evidence evidence = sequence_evidence(sequence, rule->alpha);
    if (!sequential_settled(&evidence, rule, elapsed))
        return FALSE;
    if (elapsed >= rule->least_time || rule->early_share == 0 || rule->requirement != REQUIRE_NOTHING ||
        sequential_call(&evidence, rule) == CALL_EQUIVALENT)
        return TRUE;
    Evidence strict = sequence_evidence(sequence, rule->alpha * rule->early_share);
    return strict.low > 0 || strict.high < 0;
}

gboolean sequential_spent(size_t blocks, const StoppingRule *rule, double elapsed)
{
    if (rule->max_time > 0)
        return elapsed >= rule->max_time;
    return elapsed >= rule->budget && blocks >= (size_t)rule->least_blocks;
}
