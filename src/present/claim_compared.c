/* The claims that a comparison supports. */
#include "base/each.h"
#include "base/text.h"
#include "model/facts.h"
#include "present/claim.h"
#include "present/remarks.h"
#include "present/verdicts.h"
#include "present/wording.h"

/* "At least 8% faster" needs the whole interval to show it; otherwise the bound that does hold is worded. */
static char *compared_claim(const Comparison *comparison, const Pair *pair, double stated, gboolean *supported)
{
    Evidence change = pair->change;
    double total = change.total.change;
    double low = pair->by_total ? change.total.low : change.low;
    double high = pair->by_total ? change.total.high : change.high;
    /* An open-ended interval holds whenever the run ended, with or without a call. */
    gboolean holds = comparison->design->open_ended && pair->has_verdict && pair->call == CALL_UNRESOLVED &&
                     (pair->doubt == DOUBT_NOISE || pair->doubt == DOUBT_BLOCKS);
    int sign = verdict_sign(comparison, pair);
    gboolean less = sign < 0 || (holds && high < 0 && total < 0);
    gboolean differs = less || sign > 0 || (holds && low > 0 && total > 0);
    gboolean is_rate = metric_table[comparison->metric].is_rate;
    gboolean faster = differs && less != is_rate;
    double bound = less ? fmin(-high, -total) : fmin(low, total);
    g_autofree char *sentence = verdict_sentence(comparison, pair);
    *supported = isnan(stated) ? pair->call != CALL_UNRESOLVED && pair->has_verdict : faster && bound >= stated;
    GString *claim = g_string_new(pair->group);
    g_string_append(claim, pair->group ? ": " : "");
    if (!isnan(stated))
        g_string_append_printf(claim, "That %s is %s %s than %s is %s. ", pair->labels[1], format_percent(stated).s,
                               verdict_direction(comparison, !is_rate), pair->labels[0],
                               *supported ? "supported" : "not supported");
    g_string_append(claim, sentence);
    if (differs && isfinite(bound))
        g_string_append_printf(claim, " The whole interval shows it at least %s %s.",
                               format_share(floor(bound * 1000 + 1e-9) / 1000).s, verdict_direction(comparison, less));
    if (differs && isfinite(change.median) && metric_table[comparison->metric].unit == UNIT_NS) {
        double work_ratio = comparison->metric == METRIC_WALL && !pair->rounds->duet ? pair->work_ratio : NAN;
        g_autofree char *both = wording_change(1 + (pair->by_total ? total : change.median), work_ratio);
        g_string_append_printf(claim, " %s that is %s.", pair->by_total ? "In total" : "Typically", both);
    }
    return g_string_free(claim, FALSE);
}

/* What ran in each process of a variant that is no command. */
static void add_processes(char **evidence, const Comparison *comparison, const Series *baseline,
                          const Series *candidate)
{
    if (!comparison->plan || candidate->is_command)
        return;
    GString *text = g_string_new(*evidence);
    g_string_append_printf(text,
                           " Each round had a new process for each, with %s, of which the first %d were a warm-up.",
                           format_counted(comparison->plan->observations, "observation").s, candidate->warmup);
    if (candidate->versions)
        g_string_append_printf(text, " It ran with %s", candidate->versions);
    if (candidate->versions && baseline->versions && baseline->versions != candidate->versions)
        g_string_append_printf(text, ", and the baseline with %s", baseline->versions);
    text_take(evidence, g_string_free(g_string_append(text, candidate->versions ? "." : ""), FALSE));
}

void claims_add_compared(Claims *claims, const Comparison *comparison, double stated)
{
    g_autofree char *remarks = verdict_remarks(comparison);
    g_autofree char *scope = verdict_scope(comparison);
    FOR_EACH (Pair, pair, comparison->pairs) {
        if (!pair->declared)
            continue;
        const Series *baseline = pair->rounds->series[0];
        const Series *candidate = pair->rounds->series[pair->variant];
        gboolean supported = FALSE;
        g_autofree char *claim = compared_claim(comparison, pair, stated, &supported);
        g_autofree char *first = series_phrase(baseline);
        g_autofree char *second = series_phrase(candidate);
        double span = facts_of(baseline).span;
        g_autofree char *evidence = g_strdup_printf(
            "Measured: %s of %s against %s%s%s, in %s of a %s design, in random order%s%s.",
            pair->rounds->duet ? "CPU time, on a shared core," : metric_table[comparison->metric].phrase, second, first,
            *baseline->id.machine ? ", on " : "", baseline->id.machine,
            format_counted(pair->differences->len, "paired round").s, comparison->design->name,
            isnan(span) ? "" : ", over a span of ", isnan(span) ? "" : format_seconds(span).s);
        add_processes(&evidence, comparison, baseline, candidate);
        document_add(claims->document, PART_LEAD, "%s", claim);
        document_add(claims->document, PART_PARAGRAPH, "%s", evidence);
        Table *table = claims->table;
        table_text(table, baseline->id.scenario);
        table_text(table, candidate->id.scenario);
        table_text(table, metric_table[comparison->metric].name);
        table_text(table, NULL);
        TABLE_NUMBERS(table, stated, pair->has_verdict ? 1 + pair->change.median : NAN, NAN, NAN, NAN, NAN);
        table_text(table, supported ? "supported" : "unsupported");
        table_text(table, claim);
        table_text(table, evidence);
        table_text(table, remarks);
    }
    document_add(claims->document, PART_PARAGRAPH, "%s", remarks);
    document_add(claims->document, PART_PARAGRAPH, "%s", scope);
}
