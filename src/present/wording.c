#include "present/wording.h"

#include "base/text.h"
#include "model/facts.h"
#include "plan/method.h"

static const char *clock_trouble(const Analysis *analysis)
{
    if (analysis_at_idle(analysis->estimates->lens.metric, &analysis->summary))
        return "most runs are not distinguishable from idle";
    return isinf(analysis->summary.least_gap) ? "every value is the same, so the clock is too coarse"
                                              : "the clock is too coarse for a difference of this size";
}

static char *missed_tests(const Analysis *analysis, const Verdict *verdict)
{
    const Method *cuts = method();
    gboolean insufficient = verdict->support == SUPPORT_INSUFFICIENT;
    GString *missed = g_string_new(NULL);
    if (verdict->missed & MISS_CLOCK)
        g_string_assign(missed, clock_trouble(analysis));
    int needed = insufficient ? cuts->least_blocks : cuts->strong_blocks;
    if (analysis->blocks < (size_t)needed)
        text_list_add(missed, "; ", "it has %s and needs %d",
                      format_counted((double)analysis->blocks, "eligible block").s, needed);
    if (!insufficient && (verdict->missed & MISS_RATE))
        text_list_add(missed, "; ", "the rate with two standard errors is %s, over %s",
                      format_share(verdict->rate + 2 * verdict->se).s, format_percent(cuts->strong_rate).s);
    if (!insufficient && (verdict->missed & MISS_OBSERVATIONS))
        text_list_add(missed, "; ", "an execution has %s and needs %s",
                      format_counted(analysis->n_obs, "observation").s, format_count(verdict->n_req).s);
    if (!insufficient && verdict_may_not_last(verdict))
        text_list_add(missed, "; ",
                      "it spans %s, so to allow for change it must pass at %s too, where its rate is %s, over %s",
                      format_seconds(analysis->span).s, format_share(verdict->stricter).s,
                      format_share(verdict->stricter_rate).s, format_percent(cuts->strong_rate).s);
    return g_string_free(missed, FALSE);
}

static gboolean has_few_blocks(const Analysis *analysis)
{
    return analysis->blocks < (size_t)method()->least_blocks;
}

char *wording_summary(const Analysis *analysis, const Verdict *verdict)
{
    GString *text = g_string_new(NULL);
    g_autofree char *missed = missed_tests(analysis, verdict);
    if (!isnan(verdict->rate))
        g_string_printf(text, "%s differed by more than %s in %s of comparisons. ",
                        analysis->estimates->pieces ? "Within one run, stretches" : "Identical runs",
                        format_percent(verdict->threshold).s, format_share(verdict->rate).s);
    if (verdict->support == SUPPORT_STRONG)
        g_string_append(text, "If you do measure a difference that large, noise is unlikely to be its cause.");
    else if (verdict->support == SUPPORT_CAUTIOUS)
        g_string_append(text, has_few_blocks(analysis)
                                  ? "With so few blocks that is rough: measure more, or compare in pairs."
                                  : "More blocks won't lower that: compare the two variants in pairs.");
    else
        g_string_append_printf(text, "%s: %s.",
                               verdict->support == SUPPORT_INSUFFICIENT ? "Too little to judge by" : "Short of strong",
                               missed);
    return g_string_free(text, FALSE);
}

char *wording_claim(const Analysis *analysis, const Verdict *verdict, const char *subject)
{
    g_autofree char *missed = missed_tests(analysis, verdict);
    ShortText rate = format_share(verdict->rate);
    const char *repeats = analysis->estimates->pieces ? "stretches within one run" : "repeats of the same thing";
    switch (verdict->support) {
    case SUPPORT_STRONG:
        return g_strdup_printf(
            "%s is well clear of this context's noise (strong): %s differed by more in only %s of comparisons.",
            subject, repeats, rate.s);
    case SUPPORT_CONDITIONAL:
        return g_strdup_printf("%s has conditional support: %s differed by more in %s of comparisons. It is short of "
                               "strong because %s.",
                               subject, repeats, rate.s, missed);
    case SUPPORT_CAUTIOUS:
        return g_strdup_printf("%s is only a cautious observation: %s differed by more in %s of comparisons.%s",
                               subject, repeats, rate.s,
                               has_few_blocks(analysis) ? " With so few blocks, that rate is itself rough." : "");
    default: return g_strdup_printf("%s cannot be claimed yet, as the record is insufficient: %s.", subject, missed);
    }
}

static const char *or_undefined(const char *shown)
{
    return g_str_equal(shown, "-") ? "undefined" : shown;
}

char *wording_evidence(const Analysis *analysis, const Verdict *verdict)
{
    const Series *series = analysis->estimates->series;
    const Lens *lens = &analysis->estimates->lens;
    Facts facts = facts_of(series);
    g_autofree char *what = series_phrase(series);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "Measured: %s of %s", metric_table[lens->metric].phrase, what);
    if (*series->id.machine)
        g_string_append_printf(text, " on %s", series->id.machine);
    if (series->versions)
        g_string_append_printf(text, ", with %s", series->versions);
    g_string_append_printf(text, "; phase %s (%s); rule %s (%s); %s in %s of %s, ", phase_name(lens->phase).s,
                           phase_phrase(lens->phase, series).s, rule_name(lens->rule).s, rule_phrase(lens->rule).s,
                           format_counted(facts.attempts[STATUS_ACCEPTED], "accepted observation").s,
                           format_counted(series->blocks->len, "block").s,
                           format_counted(facts.executions, "execution").s);
    if (isnan(facts.span))
        g_string_append(text, "over a time span that was not recorded");
    else
        g_string_append_printf(text, "over a span of %s", format_seconds(facts.span).s);
    if (analysis->span < facts.span / 2)
        g_string_append_printf(text, " (%s without a few stray blocks)", format_seconds(analysis->span).s);
    g_string_append_printf(text, ". At the threshold tau = %s, the exceedance rate is q = %s",
                           format_percent(verdict->threshold).s, or_undefined(format_share(verdict->rate).s));
    if (analysis->estimates->pieces)
        g_string_append(text, " within one run");
    else if (!isnan(verdict->se))
        g_string_append_printf(text, " (se %s; noise floor %s)", format_share(verdict->se).s,
                               format_share(analysis->noise_floor).s);
    if (!isnan(verdict->stricter))
        g_string_append_printf(text, ", and %s at %s", format_share(verdict->stricter_rate).s,
                               format_share(verdict->stricter).s);
    g_string_append_printf(text, "; n_obs = %s, n_req = %s, mdd = %s; %s.", format_count(analysis->n_obs).s,
                           or_undefined(format_count(verdict->n_req).s), or_undefined(format_share(analysis->mdd).s),
                           facts_hash_phrase(&facts));
    return g_string_free(text, FALSE);
}

char *wording_caveat(const Analysis *analysis, const Verdict *verdict)
{
    static const char always[] =
        "q is a diagnostic of this record, not a p-value or the chance that the claim is false.";
    if (verdict->support != SUPPORT_STRONG)
        return g_strdup(always);
    return g_strdup_printf("%s Strong rates the measurement, and is no evidence that anything changed. It describes "
                           "the time span measured: a disturbance of fewer than 3 blocks in %zu may "
                           "have been missed.",
                           always, analysis->blocks);
}

char *wording_energy(const Series *series)
{
    g_autoptr(Ragged) runs = metric_values(series, METRIC_ENERGY, PHASE_CONFIGURED);
    Summary summary = summary_of(runs->values, ragged_total(runs));
    if (summary.n == 0)
        return NULL;
    return g_strdup_printf(
        "%s after %s: %s +/- %s above idle, CV %s, min %s, max %s, %s%s", format_counted((double)summary.n, "run").s,
        format_counted(series->energy_warmups, "warm-up").s, format_value(UNIT_JOULES, summary.mean).s,
        format_value(UNIT_JOULES, summary.sd).s, format_share(summary.cv).s, format_value(UNIT_JOULES, summary.min).s,
        format_value(UNIT_JOULES, summary.max).s, analysis_confidence(METRIC_ENERGY, &summary),
        analysis_at_idle(METRIC_ENERGY, &summary) ? ": not distinguishable from idle" : "");
}

static ShortText more_or_less(double ratio)
{
    return format_short("%s %s", format_share(fabs(ratio - 1)).s, ratio < 1 ? "less" : "more");
}

char *wording_change(double time_ratio, double work_ratio)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s time", more_or_less(time_ratio).s);
    if (isnan(work_ratio))
        return g_string_free(text, FALSE);
    if (work_ratio != 1)
        g_string_append_printf(text, " for %s work", more_or_less(work_ratio).s);
    g_string_append_printf(text, ", or %s throughput", more_or_less(work_ratio / time_ratio).s);
    return g_string_free(text, FALSE);
}
