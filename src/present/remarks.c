#include "present/remarks.h"

#include "base/each.h"
#include "base/text.h"
#include "model/facts.h"
#include "present/cure.h"
#include "present/overview.h"
#include "present/verdicts.h"

/* Starts a line about PAIR, with its group if it is one of a suite. */
static void start_line(GString *text, const Pair *pair)
{
    text_list_add(text, "\n", "%s%s", text_or(pair->group, ""), pair->group ? ": " : "");
}

static void add_noise_reason(GString *text, const Comparison *comparison, const Pair *pair)
{
    Evidence change = pair->change;
    ShortText margin = verdict_margin(comparison, pair);
    if (change.k == 0)
        g_string_append(text, "there were too few rounds for an interval.");
    else if (comparison->rule.requirement != REQUIRE_NOTHING)
        g_string_append_printf(text, "the interval lay on both sides of the margin of %s.", margin.s);
    else if (!comparison->design->open_ended)
        g_string_append(text, "the interval includes 0, which does not mean that they are equivalent.");
    else if (change.low > 0 || change.high < 0)
        g_string_append_printf(text, "the interval excluded 0, but the difference lay too near the margin of %s.",
                               margin.s);
    else
        g_string_append_printf(text, "the interval held both 0 and differences beyond the margin of %s.", margin.s);
}

static void add_reason(GString *text, const Comparison *comparison, const Pair *pair)
{
    const StoppingRule *rule = &comparison->rule;
    switch (pair->doubt) {
    case DOUBT_NOISE: add_noise_reason(text, comparison, pair); break;
    case DOUBT_BLOCKS:
        g_string_append_printf(text, "it had fewer than the %d rounds that a verdict takes.",
                               comparison->state == EVENT_FINISHED ? rule->least_blocks : rule->proof_blocks);
        break;
    case DOUBT_EARLY:
        g_string_append(text, pair->evidence.stalls[SIDE_A].count || pair->evidence.stalls[SIDE_B].count
                                  ? "it was too early to tell how often the stalls come."
                                  : "it was too early to trust so few rounds.");
        break;
    case DOUBT_TOTAL:
        g_string_append(text, "the totals disagreed with the typical run: some runs are much slower than the rest.");
        break;
    case DOUBT_ORDER: g_string_append(text, "the orders of running disagree, so one run may affect the next."); break;
    case DOUBT_CLOCK:
        g_string_append_printf(text,
                               "the clock is too coarse: its step of %s is more than the margin of %s. Time more work "
                               "in each run, or use a finer clock.",
                               format_value(comparison->unit, pair->resolution).s, verdict_margin(comparison, pair).s);
        break;
    case DOUBT_FAILURES: g_string_append(text, "only one of them usually fails."); break;
    case DOUBT_LEFT_BY_A:
    case DOUBT_LEFT_BY_B:
        g_string_append_printf(text, "%s exited with work still running, which was not timed. Make it wait for that.",
                               pair->labels[pair->doubt == DOUBT_LEFT_BY_A ? SIDE_A : SIDE_B]);
        break;
    }
}

static void add_unanswered(GString *text, const Comparison *comparison, const Pair *pair, gboolean brief)
{
    gboolean more_would_help = pair->doubt == DOUBT_NOISE || pair->doubt == DOUBT_BLOCKS ||
                               pair->doubt == DOUBT_EARLY || pair->doubt == DOUBT_TOTAL;
    gboolean open_ended = comparison->design->open_ended;
    g_autofree char *cure = open_ended && more_would_help ? cure_for(comparison, pair) : g_strdup("");
    start_line(text, pair);
    gboolean is_plain = pair->primary.k > 0 || comparison->rule.blocks || !comparison->rule.requirement;
    if (brief && *cure && is_plain && pair->doubt != DOUBT_BLOCKS && comparison->state == EVENT_FINISHED) {
        g_string_append(text, cure);
        return;
    }
    if (pair->call == CALL_UNRESOLVED)
        g_string_append_printf(text, "%s is unresolved because ", pair->labels[SIDE_B]);
    else
        g_string_append_printf(text, "For %s it is undecided because ", pair->labels[SIDE_B]);
    if (open_ended && more_would_help && !comparison->rule.blocks)
        g_string_append(text,
                        comparison->state == EVENT_FINISHED ? "the time ran out while " : "it was interrupted while ");
    add_reason(text, comparison, pair);
    if (*cure)
        g_string_append_printf(text, " %s", cure);
    else if (more_would_help && !open_ended && comparison->plan)
        g_string_append(text, " The sequential design, without --fixed, goes on until it is settled.");
}

static void add_stalls(GString *text, const Comparison *comparison, const Pair *pair, Side side)
{
    const Stalls *stalls = &pair->evidence.stalls[side];
    if (stalls->count == 0)
        return;
    start_line(text, pair);
    g_string_append_printf(text, "%s stalled in %s of %s, taking %s where it usually takes %s.", pair->labels[side],
                           format_count((double)stalls->count).s, format_counted(pair->differences->len, "run").s,
                           format_value(comparison->unit, stalls->median).s,
                           format_value(comparison->unit, pair->medians[side]).s);
}

static gboolean add_outputs(GString *text, const Comparison *comparison, const Pair *pair, gboolean brief)
{
    const char *a = pair->labels[SIDE_A];
    const char *b = pair->labels[SIDE_B];
    gboolean is_sweep =
        comparison->design->ranks && ((const Scenario *)pair->rounds->group->variants->pdata[0])->workload.parameters;
    gboolean differ = pair->outputs == OUTPUTS_DIFFER && !comparison->is_void &&
                      ((pair->declared && !is_sweep) || comparison->same_output);
    gboolean unknown = pair->outputs <= OUTPUTS_EMPTY && comparison->same_output && pair->declared && pair->has_verdict;
    if (differ || unknown)
        start_line(text, pair);
    if (differ && brief && pair->rounds->variants == 2)
        g_string_append(text, "Their outputs differ");
    else if (differ)
        g_string_append_printf(text, "The outputs of %s and %s differ", a, b);
    if (differ)
        g_string_append_printf(text, ", so they may not do the same work%s.",
                               comparison->same_output ? "; --same-output fails on that" : "");
    if (unknown && pair->outputs == OUTPUTS_EMPTY)
        g_string_append(text, "Neither printed anything, so --same-output fails; name their files with --output.");
    else if (unknown)
        g_string_append_printf(text, "No output of both %s and %s was hashed; --same-output fails on that.", a, b);
    return differ || unknown;
}

static void add_exit_statuses(GString *text, const Pair *pair)
{
    double shares[] = {series_failed_share(pair_series(pair, SIDE_A)), series_failed_share(pair_series(pair, SIDE_B))};
    Side worse = shares[SIDE_B] > shares[SIDE_A] ? SIDE_B : SIDE_A;
    if (shares[SIDE_A] == shares[SIDE_B])
        return;
    start_line(text, pair);
    g_string_append_printf(text, "%s failed in %s of its runs and %s in %s, so they may not do the same work.",
                           pair->labels[worse], format_value(UNIT_WHOLE_SHARE, shares[worse]).s, pair->labels[!worse],
                           format_value(UNIT_WHOLE_SHARE, shares[!worse]).s);
}

static void add_pair_remarks(GString *text, const Comparison *comparison, const Pair *pair, gboolean brief)
{
    const char *a = pair->labels[SIDE_A];
    const char *b = pair->labels[SIDE_B];
    gboolean is_answered = question_is_answered(&comparison->rule, pair->call, pair->proof);
    if (is_answered && comparison->design->open_ended && !sequential_precise(&pair->evidence, &comparison->rule))
        text_list_add(text, "\n", "The time ran out before the interval was within %s.",
                      format_percent(comparison->rule.precision).s);
    for (const Count *count = pair->counts; count < pair->counts + PAIR_COUNTS && overview_lists_variants(comparison);
         count++)
        if (count->call == CALL_SLOWER || count->call == CALL_FASTER)
            text_list_add(text, "\n", "In %s, %s has %s and %s %s.", metric_table[count->metric].phrase, b,
                          format_value(metric_table[count->metric].unit, count->medians[SIDE_B]).s, a,
                          format_value(metric_table[count->metric].unit, count->medians[SIDE_A]).s);
    /* A table of variants has them; and a suite tells only of those that bear on a verdict. */
    gboolean bear_on_it = pair->by_total || pair->doubt == DOUBT_TOTAL;
    gboolean skips_stalls =
        brief && (overview_lists_variants(comparison) || (comparison->rounds->len > 1 && !bear_on_it));
    if (pair->variant == 1 && !skips_stalls)
        add_stalls(text, comparison, pair, SIDE_A);
    if (!skips_stalls)
        add_stalls(text, comparison, pair, SIDE_B);
    add_exit_statuses(text, pair);
    if (pair->timed_unalike)
        text_list_add(text, "\n",
                      "%s and %s are not timed alike: a command's time includes starting its process, and a "
                      "scenario's does not.",
                      a, b);
    if (!comparison->plan && pair->differences->len > 1 && isnan(pair->when_first + pair->when_second))
        text_list_add(text, "\n", "%s always ran %s %s, so the difference includes any effect of one run on the next.",
                      b, isnan(pair->when_first) ? "after" : "before", a);
}

/* In a ranking, a tie is an answer; but not one that more blocks could never undo. */
static gboolean needs_explaining(const Comparison *comparison, const Pair *pair)
{
    gboolean is_plain_tie = pair->primary.k > 0 && pair->doubt <= DOUBT_TOTAL;
    return !question_is_answered(&comparison->rule, pair->call, pair->proof) &&
           !(comparison->design->ranks && is_plain_tie);
}

/* Where one remark of a kind stands for the rest, only the first is made. */
static void add_remarks_on_pairs(GString *text, const Comparison *comparison, gboolean brief)
{
    gboolean one_of_a_kind = brief || comparison->design->ranks;
    gboolean explained = FALSE;
    gboolean outputs_told = FALSE;
    FOR_EACH (Pair, pair, comparison->pairs) {
        gboolean judged = pair->declared && pair->has_verdict;
        if (judged && needs_explaining(comparison, pair) && !(explained && one_of_a_kind)) {
            add_unanswered(text, comparison, pair, brief);
            explained = TRUE;
        }
        if (judged)
            add_pair_remarks(text, comparison, pair, brief);
        if (!(outputs_told && one_of_a_kind))
            outputs_told = add_outputs(text, comparison, pair, brief);
    }
}

static void add_duets_given_up(GString *text, const Comparison *comparison)
{
    for (guint i = 0; comparison->noted && i < comparison->noted->all->len; i++) {
        const Note *note = comparison->noted->all->pdata[i];
        if (note->kind == NOTE_DUET)
            text_list_add(text, "\n", "%s%sThey ran in turn, not as a duet: %s.", note->subject,
                          *note->subject ? ": " : "", note->value);
    }
}

static gboolean runs_by_a_shell(const Comparison *comparison)
{
    return comparison->plan && ((const Scenario *)comparison->plan->scenarios->pdata[0])->shell;
}

static void add_throttling(GString *text, const Comparison *comparison)
{
    double seconds = 0;
    FOR_EACH (Rounds, rounds, comparison->rounds)
        for (guint variant = 0; variant < rounds->variants; variant++)
            seconds += fmax(facts_of(rounds->series[variant]).throttled, 0);
    if (seconds > 0)
        text_list_add(text, "\n", "A CPU quota throttled the runs for %s, which their wall times include.",
                      format_seconds(seconds).s);
}

static void add_void(GString *text, const Rounds *rounds)
{
    g_autoptr(GString) reason = g_string_new(rounds->void_reason);
    for (guint variant = 0; variant < rounds->variants; variant++) {
        g_autofree char *quoted = g_strdup_printf("'%s'", rounds->series[variant]->id.scenario);
        g_string_replace(reason, quoted, rounds->labels[variant], 1);
    }
    text_list_add(text, "\n", "%s is void, as %s.", rounds->group->name, reason->str);
}

static char *remarks_on(const Comparison *comparison, gboolean brief)
{
    GString *text = g_string_new(NULL);
    const StoppingRule *rule = &comparison->rule;
    if (rule->requirement != REQUIRE_NOTHING && !comparison->is_void)
        text_list_add(text, "\n", "The requirement '%s', with a margin of %s, is %s%s.",
                      requirement_names[rule->requirement], verdict_margin(comparison, comparison->pairs->pdata[0]).s,
                      proof_names[comparison_proof(comparison)],
                      comparison->dropped->len ? ": a dropped round fails it" : "");
    FOR_EACH (Rounds, rounds, comparison->rounds)
        if (rounds->void_reason && !comparison->is_void)
            add_void(text, rounds);
    add_duets_given_up(text, comparison);
    add_remarks_on_pairs(text, comparison, brief);
    if (comparison->metric == METRIC_MEMORY && runs_by_a_shell(comparison))
        text_list_add(text, "\n", "Peak memory is that of a command's largest process, not their sum.");
    FOR_EACH (char, dropped, comparison->dropped)
        if (comparison->design->drops)
            text_list_add(text, "\n", "Dropped %s", dropped);
    FOR_EACH (char, note, comparison->notes)
        text_list_add(text, "\n", "%s", note);
    for (guint i = 0; !brief && i < comparison->method->len; i++)
        text_list_add(text, "\n", "%s", (const char *)comparison->method->pdata[i]);
    add_throttling(text, comparison);
    return g_string_free(text, FALSE);
}

char *verdict_remarks(const Comparison *comparison)
{
    return remarks_on(comparison, FALSE);
}

char *verdict_brief_remarks(const Comparison *comparison)
{
    return remarks_on(comparison, TRUE);
}
