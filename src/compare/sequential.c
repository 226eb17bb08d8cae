/* The sequential design: rounds in random orders until the answer is clear. stats/sequential.c has its rule. */
#include "base/error.h"
#include "base/random.h"
#include "compare/ranking.h"

static gboolean prepare(Plan *plan, GError **error)
{
    return plan->compare.margin_time == 0 ||
           fail_input(error, "a sequential comparison takes its margin in percent; a time needs --fixed");
}

static void order_of(const Plan *plan, guint group, int round, int *order)
{
    g_autoptr(GRand) random = random_stream(plan->seed, "order %u %d", group, round);
    random_order(random, order, (int)((const Group *)plan->groups->pdata[group])->variants->len);
}

static Cause cause_to_stop(const Tally *tally, gboolean settled, double elapsed)
{
    if (settled && !tally->rule.blocks)
        return CAUSE_SETTLED;
    if (tally->rule.blocks && tally->rounds >= (guint)tally->rule.blocks)
        return CAUSE_COMPLETE;
    gboolean full = tally->rounds * tally->variants >= PLAN_MOST_BLOCKS;
    return full || sequential_spent(tally->rounds, &tally->rule, elapsed) ? CAUSE_OUT_OF_TIME : CAUSE_NONE;
}

static Cause may_stop(Tally *tally, double seconds, double elapsed)
{
    gboolean settled = TRUE;
    for (guint i = 1; settled && i < tally->variants; i++) {
        Evidence evidence = tally_evidence(tally, 0, i);
        settled = sequential_settled(&evidence, &tally->rule, seconds);
    }
    return cause_to_stop(tally, settled, elapsed);
}

/* A variant rests while it is settled against its neighbours. After many rounds, one more changes little. */
static Cause may_stop_ranking(Tally *tally, double seconds, double elapsed)
{
    enum { LOOKS = 50 };
    if (tally->rule.blocks || tally->rounds % (tally->rounds / LOOKS + 1) != 0)
        return cause_to_stop(tally, FALSE, elapsed);
    g_autofree guint *order = ranking_order(tally);
    gboolean settled = TRUE;
    for (guint i = 0; i < tally->variants; i++)
        tally->resting[i] = TRUE;
    for (guint first = 0; first < tally->variants; first++) {
        for (guint second = first + 1; second < MIN(first + 1 + RANKING_REACH, tally->variants); second++) {
            Evidence evidence = tally_evidence(tally, order[first], order[second]);
            if (!sequential_settled(&evidence, &tally->rule, seconds))
                settled = tally->resting[order[first]] = tally->resting[order[second]] = FALSE;
        }
    }
    return cause_to_stop(tally, settled, elapsed);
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

static void judge(const Comparison *comparison, Pair *pair)
{
    const StoppingRule *rule = &comparison->rule;
    double seconds = pair->rounds->seconds;
    gboolean settled = sequential_settled(&pair->evidence, rule, seconds);
    const Evidence *evidence = &pair->evidence;
    pair->primary =
        (Interval){evidence->blocks, evidence->k, evidence->median, evidence->low, evidence->high, 1 - rule->alpha};
    pair->margin = rule->margin;
    pair->has_verdict = !comparison->is_void && !pair->rounds->void_reason;
    if (pair->has_verdict && (settled || comparison->state == EVENT_FINISHED)) {
        Judgement judgement = sequential_judge(&pair->evidence, rule, seconds, !settled);
        pair->call = judgement.call;
        pair->proof = judgement.proof;
        pair->by_total = judgement.by_total;
    }
    if (!question_is_answered(&comparison->rule, pair->call, pair->proof))
        pair->doubt = find_doubt(comparison, pair->evidence, seconds);
}

const Design sequential_design = {
    "sequential",      .open_ended = TRUE,   .judges_all = TRUE, .prepare = prepare,
    .order = order_of, .may_stop = may_stop, .judge = judge,
};

const Design ranking_design = {
    "sequential",      .open_ended = TRUE,           .ranks = TRUE,  .judges_all = TRUE, .prepare = prepare,
    .order = order_of, .may_stop = may_stop_ranking, .judge = judge,
};
