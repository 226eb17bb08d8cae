#include "present/claim.h"

#include <string.h>

#include "base/each.h"
#include "base/error.h"
#include "base/text.h"
#include "model/facts.h"
#include "present/wording.h"

static const TableColumn columns[] = {
    {"scenario", .traits = TRAIT_TEXT},
    {"candidate", .traits = TRAIT_TEXT},
    {"metric", .traits = TRAIT_TEXT},
    {"rule", .traits = TRAIT_TEXT},
    {"difference", UNIT_SHARE, 0},
    {"ratio", UNIT_PLAIN, 0},
    {"rate", UNIT_SHARE, 0},
    {"n_obs", UNIT_COUNT, 0},
    {"n_req", UNIT_COUNT, 0},
    {"mdd", UNIT_SHARE, 0},
    {"support", .traits = TRAIT_TEXT},
    {"claim", .traits = TRAIT_TEXT},
    {"evidence", .traits = TRAIT_TEXT},
    {"advice", .traits = TRAIT_TEXT},
    {0},
};

Claims *claims_new(void)
{
    Claims *claims = g_new(Claims, 1);
    *claims = (Claims){document_new("noisefloor claim"), table_new(NULL)};
    table_add_columns(claims->table, columns);
    return claims;
}

void claims_free(Claims *claims)
{
    document_free(claims->document);
    table_free(claims->table);
    g_free(claims);
}

/* What the weaker side of a claim stands on. */
typedef struct {
    const Study *study;
    const Analysis *analysis;
    Verdict verdict;
    const Series *baseline, *candidate;
    double ratio;
} Standing;

static void add_claim(Claims *claims, const Standing *standing, const char *claim, const char *evidence)
{
    const Analysis *analysis = standing->analysis;
    const Verdict *verdict = &standing->verdict;
    gboolean differs = verdict->threshold > 0;
    g_autofree char *caveat = differs ? wording_caveat(analysis, verdict) : NULL;
    g_autofree char *advice = differs ? wording_advice(analysis, verdict, standing->study) : NULL;
    document_add(claims->document, PART_LEAD, "%s", claim);
    document_add(claims->document, PART_PARAGRAPH, "%s %s", evidence, text_or(caveat, ""));
    if (advice && *advice) {
        g_autoptr(GString) list = g_string_new(advice);
        g_string_replace(list, "\n", "\n- ", 0);
        document_add(claims->document, PART_PARAGRAPH, "What would help:\n- %s", list->str);
    }
    Table *table = claims->table;
    table_text(table, standing->baseline->id.scenario);
    table_text(table, standing->candidate ? standing->candidate->id.scenario : NULL);
    table_text(table, metric_table[analysis->estimates->lens.metric].name);
    table_text(table, rule_name(analysis->estimates->lens.rule).s);
    TABLE_NUMBERS(table, verdict->threshold, standing->ratio, verdict->rate, analysis->n_obs, verdict->n_req,
                  analysis->mdd);
    table_text(table, differs ? support_names[verdict->support] : NULL);
    table_text(table, claim);
    table_text(table, evidence);
    table_text(table, advice);
}

void claims_add_stated(Claims *claims, const Study *study, const Series *series, Lens lens, double difference)
{
    g_autoptr(Analysis) analysis = analysis_new(series, lens);
    Standing standing = {study, analysis, analysis_verdict(analysis, difference), series, NULL, NAN};
    g_autofree char *label = series_label(series, study);
    g_autofree char *subject = g_strdup_printf("A difference of %s in the %s of %s", format_percent(difference).s,
                                               metric_table[analysis->estimates->lens.metric].phrase, label);
    g_autofree char *claim = wording_claim(analysis, &standing.verdict, subject);
    g_autofree char *evidence = wording_evidence(analysis, &standing.verdict);
    add_claim(claims, &standing, claim, evidence);
}

static double typical_estimate(const Analysis *analysis)
{
    const Ragged *windows = analysis->estimates->windows;
    return summary_median(windows->values, ragged_total(windows));
}

/* Both sides must report by one rule, so if the audit chooses, the side with the shorter blocks decides. */
static Lens shared_lens(const Series *const sides[2], Lens lens)
{
    g_autoptr(Estimates) first = estimates_new(sides[0], lens);
    lens.metric = first->lens.metric;
    g_autoptr(Estimates) second = estimates_new(sides[1], lens);
    return second->lens.rule.size < first->lens.rule.size ? second->lens : first->lens;
}

/* Other tools put a benchmark's parameters in its name. In records, the settings and the output must agree too. */
static gboolean is_same_work(const Study *const studies[2], const Series *const sides[2])
{
    if (sides[0]->id.scenario != sides[1]->id.scenario)
        return FALSE;
    if (!sides[0]->variant && !sides[1]->variant)
        return TRUE;
    if (facts_of(sides[0]).first_hash != facts_of(sides[1]).first_hash)
        return FALSE;
    const Block *first = sides[0]->blocks->pdata[0];
    const Block *second = sides[1]->blocks->pdata[0];
    gboolean one_run = studies[0] == studies[1] && first->source == second->source;
    return sides[0]->id.definition == sides[1]->id.definition ||
           (one_run && sides[0]->id.context == sides[1]->id.context);
}

/* The candidate's work over the baseline's, or NaN if that is not known. */
static double work_ratio_of(const Study *const studies[2], const Series *const sides[2])
{
    double declared = series_work_ratio(sides[0], sides[1]);
    return isnan(declared) && is_same_work(studies, sides) ? 1 : declared;
}

static char *describe_observed(const Study *const studies[2], const Series *const sides[2], Metric metric,
                               const double estimates[2])
{
    g_autofree char *baseline = series_label(sides[0], studies[0]);
    g_autofree char *candidate = series_label(sides[1], studies[1]);
    Unit unit = metric_unit(metric, sides[0]);
    /* A rate is work over time, so the same division turns it back into a time. */
    double ratio = metric_value(metric, sides[1], estimates[1]) / metric_value(metric, sides[0], estimates[0]);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "The candidate, %s, had a %s of %s, against %s for the baseline, %s", candidate,
                    metric_table[metric].phrase, format_value(unit, estimates[1]).s, format_value(unit, estimates[0]).s,
                    baseline);
    if (ratio > 0 && ratio != 1 && isfinite(ratio) && metric_table[metric].column <= COLUMN_CPU) {
        double work = metric_table[metric].column == COLUMN_WALL ? work_ratio_of(studies, sides) : NAN;
        g_autofree char *change = wording_change(ratio, work);
        g_string_append_printf(text, ": %s", change);
    }
    return g_string_free(text, FALSE);
}

gboolean claims_add_observed(Claims *claims, const Study *const studies[2], const Series *const sides[2], Lens lens,
                             GError **error)
{
    if (sides[0]->unitless != sides[1]->unitless)
        return fail_input(error, "one side's times have no unit; give it with --unit");
    lens = shared_lens(sides, lens);
    g_autoptr(Analysis) baseline = analysis_new(sides[0], lens);
    g_autoptr(Analysis) candidate = analysis_new(sides[1], lens);
    double estimates[] = {typical_estimate(baseline), typical_estimate(candidate)};
    for (int side = 0; side < 2; side++)
        if (isnan(estimates[side]))
            return fail_input(error, "the %s, '%s', has too few observations of %s for %s",
                              side ? "candidate" : "baseline", sides[side]->id.scenario,
                              metric_table[lens.metric].phrase, rule_name(lens.rule).s);
    double difference = exceedance_difference(estimates[0], estimates[1]);
    Verdict verdicts[] = {analysis_verdict(baseline, difference), analysis_verdict(candidate, difference)};
    int weaker = verdicts[1].support < verdicts[0].support ||
                 (verdicts[1].support == verdicts[0].support && verdicts[1].rate > verdicts[0].rate);
    Standing standing = {studies[weaker], weaker ? candidate : baseline, verdicts[weaker], sides[0],
                         sides[1],        estimates[1] / estimates[0]};

    g_autofree char *observed = describe_observed(studies, sides, lens.metric, estimates);
    g_autofree char *subject = g_strdup_printf("%s. That difference, D = %s,", observed, format_share(difference).s);
    g_autofree char *claim = difference > 0 ? wording_claim(standing.analysis, &standing.verdict, subject)
                                            : g_strdup_printf("%s: no difference observed.", observed);
    g_autofree char *first = wording_evidence(baseline, &verdicts[0]);
    g_autofree char *second = wording_evidence(candidate, &verdicts[1]);
    g_autofree char *evidence = g_strdup_printf(
        "Baseline. %s\n\nCandidate. %s\n\nThe sides were recorded apart, not in pairs, and the weaker side's label "
        "stands.%s",
        first, second, sides[0]->id.machine != sides[1]->id.machine ? " They ran on different hardware." : "");
    add_claim(claims, &standing, claim, evidence);
    return TRUE;
}

/* Whether the rest of a selector is made of the series' names. Names may hold '/' themselves. */
static gboolean selects(const char *selector, const Series *series)
{
    ShortText threads = format_exact(series->id.threads);
    const char *const names[] = {series->id.scenario, series->id.context, series->id.condition, threads.s};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const char *rest = *names[i] && g_str_has_prefix(selector, names[i]) ? selector + strlen(names[i]) : NULL;
        if (rest && (!*rest || (*rest == '/' && strlen(rest) < 400 && selects(rest + 1, series))))
            return TRUE;
    }
    return FALSE;
}

static char *full_selector(const Series *series)
{
    const Identity *id = &series->id;
    return g_strconcat(id->context, *id->condition ? "/" : "", id->condition, "/", id->scenario,
                       id->threads ? "/" : NULL, format_exact(id->threads).s, NULL);
}

const Series *claims_select(const Query *query, const char *selector, GError **error)
{
    const Series *found = NULL;
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(8, NULL, TRUE);
    FOR_EACH (Series, series, query->series) {
        g_ptr_array_add(names, (char *)series->id.scenario);
        if (!selects(selector, series))
            continue;
        if (found) {
            g_autofree char *first = full_selector(found);
            g_autofree char *second = full_selector(series);
            fail_input(error,
                       "'%s' names more than one measured condition, such as '%s' and '%s'; choose one, or narrow "
                       "them with --scenario, --context, --condition or --threads",
                       selector, first, second);
            return NULL;
        }
        found = series;
    }
    if (!found)
        fail_unknown(error, "file or measured condition", selector, (const char *const *)names->pdata);
    return found;
}
