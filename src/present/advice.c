/* What would make a weak claim stronger. More blocks never lower the rate, so they are not advised for that. */
#include "audit/query.h"
#include "base/each.h"
#include "base/text.h"
#include "model/facts.h"
#include "plan/method.h"
#include "present/wording.h"

static const double SPREAD_TO_SPARE = 1.1;

static gboolean passes_rate(const Series *series, Lens lens, double threshold, double *rate)
{
    g_autoptr(Estimates) estimates = estimates_new(series, lens);
    g_autoptr(Pool) pool = pool_new(estimates->windows, NULL, estimates->windows->count);
    *rate = pool_rate(pool, threshold);
    return !estimates->pieces && *rate + 2 * pool_standard_error(pool, threshold) <= method()->strong_rate;
}

static void advise_other_rule(GString *advice, const Estimates *estimates, double threshold)
{
    Lens lens = estimates->lens;
    double rate = 0;
    for (const Rule *rule = query_usual_rules; rule->kind != RULE_AUTO; rule++) {
        lens.rule = *rule;
        if (passes_rate(estimates->series, lens, threshold, &rate)) {
            text_list_add(advice, "\n", "Report the %s instead (--rule %s): its rate is %s, with no new measurement.",
                          rule_phrase(*rule).s, rule_name(*rule).s, format_share(rate).s);
            return;
        }
    }
}

static ShortText about(double seconds)
{
    return isnan(seconds) ? (ShortText){""} : format_short(" (about %s)", format_seconds(MAX(seconds, 1)).s);
}

static void advise_other_condition(GString *advice, const Estimates *estimates, double threshold, const Study *study)
{
    const Identity *id = &estimates->series->id;
    const GPtrArray *namesakes = study_namesakes(study, estimates->series->given.scenario);
    double rate = 0;
    FOR_EACH (Series, other, namesakes) {
        if (other->id.scenario == id->scenario && other->id.threads == id->threads && other != estimates->series &&
            passes_rate(other, estimates->lens, threshold, &rate)) {
            text_list_add(advice, "\n", "Measure under %s in %s%s: there the rate is %s.",
                          text_or(other->id.condition, "the condition"), other->id.context,
                          about(facts_of(other).block_seconds * other->blocks->len).s, format_share(rate).s);
            return;
        }
    }
}

char *wording_comparison(const char *variant, const char *rival, double difference)
{
    return g_strdup_printf("noisefloor compare %s %s --margin %s", text_or(variant, "'OLD COMMAND'"),
                           text_or(rival, "'NEW COMMAND'"), format_percent(MIN(difference / 2, 0.5)).s);
}

static void advise_comparison(GString *advice, const Series *series, double threshold)
{
    g_autofree char *command = wording_comparison(series->variant, series->rival, threshold);
    text_list_add(advice, "\n",
                  "Run the two variants in pairs, which cancels this noise and takes up to about %s unless they are "
                  "slow: %s",
                  format_seconds(method_compare_number("budget")).s, command);
}

static void advise_more(GString *advice, const Analysis *analysis, const Verdict *verdict)
{
    const Series *series = analysis->estimates->series;
    Facts facts = facts_of(series);
    double more_blocks = method()->strong_blocks - (double)analysis->blocks;
    if (more_blocks > 0)
        text_list_add(advice, "\n", "Measure %s more, each in a new process%s: %s",
                      format_counted(more_blocks, "block").s, about(more_blocks * facts.block_seconds).s,
                      text_or(series->more_blocks,
                              "run it again with --executions 7 --sessions 3, and audit both records together."));
    double growth = verdict->n_req / analysis->n_obs;
    if ((verdict->missed & MISS_OBSERVATIONS) && !(verdict->missed & MISS_RATE))
        text_list_add(advice, "\n", "Take %s in each execution, not %s%s.",
                      format_counted(verdict->n_req, "eligible observation").s, format_count(analysis->n_obs).s,
                      about(growth * facts.block_seconds * series->blocks->len).s);
}

/* A record's manifest serves as a preset, and repeats the very same measurement. */
static void advise_longer(GString *advice, const Series *series)
{
    double lasting = method()->lasting_span;
    if (!series->manifest) {
        text_list_add(advice, "\n", "To confirm it, measure again at least %s later, and give both results together.",
                      format_seconds(lasting).s);
        return;
    }
    g_autofree char *word = text_shell_word(series->manifest);
    g_autofree char *manifest = text_clean(word);
    const char *executions = facts_of(series).executions < 2 ? " --executions 2" : "";
    text_list_add(advice, "\n",
                  "To confirm it, measure over %s or more, and give both records together: "
                  "noisefloor run --preset %s%s --spread %gmin",
                  format_seconds(lasting).s, manifest, executions, SPREAD_TO_SPARE * lasting / 60);
}

char *wording_advice(const Analysis *analysis, const Verdict *verdict, const Study *study)
{
    GString *advice = g_string_new(NULL);
    const Estimates *estimates = analysis->estimates;
    Facts facts = facts_of(estimates->series);
    if (facts.attempts[STATUS_DEFERRED] > 0 && facts.attempts[STATUS_ACCEPTED] == 0)
        text_list_add(advice, "\n",
                      "The gate deferred every attempt. `noisefloor why` names the busy programs, and --condition "
                      "reference measures in spite of them.");
    if (verdict->missed & MISS_CLOCK)
        text_list_add(advice, "\n", "Give each observation more work, so that it spans many steps of the clock.");
    if (verdict->missed & MISS_RATE) {
        advise_other_rule(advice, estimates, verdict->threshold);
        advise_other_condition(advice, estimates, verdict->threshold, study);
        advise_comparison(advice, estimates->series, verdict->threshold);
    }
    if (verdict->support != SUPPORT_CAUTIOUS || analysis->blocks < (size_t)method()->least_blocks)
        advise_more(advice, analysis, verdict);
    if (verdict_may_not_last(verdict) && analysis->noise_floor <= method()->long_share * verdict->threshold)
        advise_longer(advice, estimates->series);
    else if (verdict_may_not_last(verdict))
        advise_comparison(advice, estimates->series, verdict->threshold);
    return g_string_free(advice, FALSE);
}
