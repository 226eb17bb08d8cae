#include "present/comparison_report.h"

#include "base/each.h"
#include "base/text.h"
#include "present/comparison_figures.h"
#include "present/comparison_tables.h"
#include "present/overview.h"
#include "present/remarks.h"
#include "present/verdicts.h"

char *comparison_details(const Comparison *comparison, const Pair *pair)
{
    Unit unit = comparison->difference_unit;
    GString *text = g_string_new(NULL);
    const TotalChange *total = &pair->evidence.total;
    g_string_printf(text, "Total, all of %s's runs against all of %s's: %s", pair->labels[1], pair->labels[0],
                    format_value(UNIT_CHANGE, total->change).s);
    if (isfinite(total->high) && total->low > -1)
        g_string_append_printf(text, " (%s to %s)", format_value(UNIT_CHANGE, total->low).s,
                               format_value(UNIT_CHANGE, total->high).s);
    g_string_append_c(text, '.');
    if (pair->sensitivity.k > 0)
        text_list_add(text, "\n", "Sensitivity, over the medians of %s: %s to %s (coverage %s).",
                      format_counted((double)pair->sensitivity.n, "order").s,
                      format_value(unit, pair->sensitivity.low).s, format_value(unit, pair->sensitivity.high).s,
                      format_share(pair->sensitivity.coverage).s);
    if (comparison->design->in_units) {
        text_list_add(text, "\n", "Hodges-Lehmann, which assumes symmetry: %s (%s to %s).",
                      format_value(unit, pair->hodges_lehmann.median).s, format_value(unit, pair->hodges_lehmann.low).s,
                      format_value(unit, pair->hodges_lehmann.high).s);
        text_list_add(text, "\n", "The clock's resolution is %s, and %u of %u differences are below it.",
                      format_value(unit, pair->resolution).s, pair->below_resolution, pair->differences->len);
    }
    text_list_add(text, "\n", "Position: the median change is %s when %s %s before %s, and %s after.",
                  format_value(unit, pair->when_first).s, pair->labels[1], pair->rounds->duet ? "started just" : "ran",
                  pair->labels[0], format_value(unit, pair->when_second).s);
    text_list_add(text, "\n", "Drift: Spearman's rho of the difference against the round is %s.",
                  format_value(UNIT_CORRELATION, pair->drift).s);
    return g_string_free(text, FALSE);
}

/* In FULL, the table has all its rows, and the figure that suits it follows. */
static Document *answer_and_table(const Comparison *comparison, gboolean full)
{
    enum { MOST_ROWS = 20 };
    Document *report = document_new("noisefloor comparison");
    g_autofree char *headline = verdict_headline(comparison);
    document_add_answer(report, verdict_headline_tone(comparison), headline);
    if (!comparison_has_verdict(comparison))
        return report;
    document_add_table(report, overview_table(comparison, full ? 0 : MOST_ROWS));
    if (full) {
        document_add_figure(report, overview_sweep(comparison));
        document_add_figure(report, overview_bars(comparison));
    }
    return report;
}

Document *comparison_summary(const Comparison *comparison)
{
    Document *summary = answer_and_table(comparison, FALSE);
    g_autofree char *remarks = verdict_brief_remarks(comparison);
    document_add(summary, PART_PARAGRAPH, "%s", remarks);
    return summary;
}

static void add_pairs(Document *report, const Comparison *comparison)
{
    enum { MOST_DETAILED = 12 };
    g_autoptr(GPtrArray) pairs = overview_pairs(comparison);
    guint first = overview_lists_variants(comparison); /* whose row is the baseline's */
    for (guint i = first; i < MIN(pairs->len, first + MOST_DETAILED); i++) {
        const Pair *pair = pairs->pdata[i];
        if (!pair->has_verdict || pair->differences->len == 0)
            continue;
        g_autofree char *sentence = verdict_sentence(comparison, pair);
        g_autofree char *details = comparison_details(comparison, pair);
        if (pairs->len > first + 1 && (i > first || pair->group || comparison->design->ranks))
            document_add(report, PART_PARAGRAPH, "%s%s%s%s\n%s", text_or(pair->group, ""), pair->group ? ": " : "",
                         pair->declared ? "" : "Descriptive only: ", sentence, pair->declared ? details : "");
        else
            document_add(report, PART_PARAGRAPH, "%s", details);
        if (pair->declared) {
            document_add_figure(report, comparison_differences(comparison, pair));
            document_add_figure(report, comparison_narrowing(comparison, pair));
        }
    }
}

static void add_what_ran(GString *context, const Rounds *rounds)
{
    for (guint i = 0; rounds->group && i < rounds->variants; i++) {
        g_autofree char *what = comparison_describe_variant(rounds->group->variants->pdata[i]);
        if (!g_str_equal(what, rounds->labels[i]))
            text_list_add(context, "\n", "%s: %s", rounds->labels[i], what);
    }
}

Document *comparison_report(const Comparison *comparison, const char *command)
{
    Document *report = answer_and_table(comparison, TRUE);
    g_autofree char *remarks = verdict_remarks(comparison);
    g_autofree char *scope = verdict_scope(comparison);
    gboolean suite = comparison->rounds->len > 1;
    document_add(report, PART_PARAGRAPH, "%s", remarks);
    add_pairs(report, comparison);
    if (comparison_has_verdict(comparison) && !comparison->design->open_ended && !suite)
        document_add_table(report, comparison_positions_table(comparison));
    g_autoptr(GString) context = g_string_new(comparison_has_verdict(comparison) ? scope : NULL);
    if (!suite)
        add_what_ran(context, comparison->rounds->pdata[0]);
    if (comparison->plan && ((const Scenario *)comparison->plan->scenarios->pdata[0])->shell)
        text_list_add(context, "\n", "Every command ran through a shell, and its time includes the shell's.");
    FOR_EACH (char, line, comparison->context)
        text_list_add(context, "\n", "%s", line);
    document_add(report, PART_PARAGRAPH, "%s", context->str);
    if (command) {
        document_add(report, PART_HEADING, "To reproduce this report");
        document_add(report, PART_CODE, "%s", command);
    }
    return report;
}
