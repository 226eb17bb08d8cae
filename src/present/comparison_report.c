#include "present/comparison_report.h"

#include "base/each.h"
#include "base/text.h"
#include "present/comparison_figures.h"
#include "present/comparison_tables.h"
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
    text_list_add(text, "\n", "Position: the median change is %s when %s ran before %s, and %s after.",
                  format_value(unit, pair->when_first).s, pair->labels[1], pair->labels[0],
                  format_value(unit, pair->when_second).s);
    text_list_add(text, "\n", "Drift: Spearman's rho of the difference against the block is %s.",
                  format_value(UNIT_CORRELATION, pair->drift).s);
    return g_string_free(text, FALSE);
}

Document *comparison_report(const Comparison *comparison, const char *command)
{
    Document *report = document_new("noisefloor comparison");
    g_autofree char *headline = verdict_headline(comparison);
    g_autofree char *remarks = verdict_remarks(comparison);
    g_autofree char *scope = verdict_scope(comparison);
    gboolean suite = comparison->rounds->len > 1;
    document_add(report, PART_LEAD, "%s", headline);
    document_add(report, PART_PARAGRAPH, "%s", remarks);
    if (!suite)
        document_add_table(report, comparison_variants_table(comparison));
    if (comparison_has_verdict(comparison))
        document_add_table(report, comparison_changes_table(comparison));
    FOR_EACH (Pair, pair, comparison->pairs) {
        if (!pair->declared || !pair->has_verdict)
            continue;
        g_autofree char *details = !suite && pair->differences->len ? comparison_details(comparison, pair) : NULL;
        document_add(report, PART_PARAGRAPH, "%s", text_or(details, ""));
        document_add_figure(report, comparison_differences(comparison, pair));
        document_add_figure(report, comparison_narrowing(comparison, pair));
    }
    if (comparison_has_verdict(comparison) && !comparison->design->open_ended && !suite)
        document_add_table(report, comparison_positions_table(comparison));
    g_autoptr(GString) context = g_string_new(comparison_has_verdict(comparison) ? scope : NULL);
    if (comparison->plan && ((const Scenario *)comparison->plan->scenarios->pdata[0])->shell)
        text_list_add(context, "\n", "Every command ran through sh -c, and its time includes the shell's.");
    FOR_EACH (char, line, comparison->context)
        text_list_add(context, "\n", "%s", line);
    document_add(report, PART_PARAGRAPH, "%s", context->str);
    if (command) {
        document_add(report, PART_HEADING, "To reproduce this report");
        document_add(report, PART_CODE, "%s", command);
    }
    return report;
}
