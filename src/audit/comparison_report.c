#include "audit/comparison_report.h"

#include "audit/facts.h"
#include "audit/metric.h"
#include "audit/remarks.h"
#include "audit/verdicts.h"
#include "base/each.h"
#include "base/text.h"
#include "stats/summary.h"

enum { MOST_POINTS = 2000, MOST_INTERVALS = 200 };

static Table *table_with(const char *title, const TableColumn *columns)
{
    Table *table = table_new(title);
    table_add_columns(table, columns);
    return table;
}

/* A number that must not be seen, as there is no verdict or the design has no such number. */
static double shown_if(gboolean shown, double number)
{
    return shown ? number : NAN;
}

static const TableColumn pair_columns[] = {
    {"group", .traits = TRAIT_TEXT},
    {"baseline", .traits = TRAIT_TEXT},
    {"variant", .traits = TRAIT_TEXT},
    {"verdict", .traits = TRAIT_TEXT},
    {"requirement", .traits = TRAIT_TEXT},
    {"declared", .traits = TRAIT_FLAG},
    {"outputs_differ", .traits = TRAIT_FLAG},
    {.name = "blocks"},
    {.name = "estimate"},
    {.name = "low"},
    {.name = "high"},
    {.name = "k"},
    {.name = "coverage"},
    {.name = "margin"},
    {.name = "total_ratio"},
    {.name = "baseline_median"},
    {.name = "variant_median"},
    {.name = "spearman"},
    {.name = "when_first"},
    {.name = "when_second"},
    {.name = "sensitivity_low"},
    {.name = "sensitivity_high"},
    {.name = "sensitivity_coverage"},
    {.name = "hodges_lehmann"},
    {.name = "hodges_lehmann_low"},
    {.name = "hodges_lehmann_high"},
    {.name = "resolution"},
    {.name = "below_resolution"},
    {"sentence", .traits = TRAIT_TEXT},
    {.name = "total_low"},
    {.name = "total_high"},
    {.name = "baseline_stalls"},
    {.name = "baseline_stall_median"},
    {.name = "variant_stalls"},
    {.name = "variant_stall_median"},
    {"by_total", .traits = TRAIT_FLAG},
    {0},
};

Table *comparison_table(const Comparison *comparison)
{
    Table *table = table_with(NULL, pair_columns);
    gboolean fixed = comparison->design == DESIGN_FIXED;
    FOR_EACH (Pair, pair, comparison->pairs) {
        const Evidence *ratios = &pair->evidence;
        Interval main =
            fixed ? pair->primary : (Interval){ratios->blocks,  ratios->k,        1 + ratios->median,
                                               1 + ratios->low, 1 + ratios->high, 1 - comparison->rule.alpha};
        const double either[] = {main.median,
                                 main.low,
                                 main.high,
                                 (double)main.k,
                                 main.coverage,
                                 pair->margin,
                                 1 + ratios->total.change,
                                 pair->medians[0],
                                 pair->medians[1],
                                 pair->drift,
                                 pair->when_first + !fixed,
                                 pair->when_second + !fixed};
        const double fixed_only[] = {pair->sensitivity.low,      pair->sensitivity.high,
                                     pair->sensitivity.coverage, pair->hodges_lehmann.median,
                                     pair->hodges_lehmann.low,   pair->hodges_lehmann.high,
                                     pair->resolution,           pair->below_resolution};
        g_autofree char *sentence = verdict_sentence(comparison, pair);
        table_text(table, pair->group);
        table_text(table, pair->labels[0]);
        table_text(table, pair->labels[1]);
        table_text(table, pair->has_verdict || comparison->is_void ? call_names[pair->call] : NULL);
        table_text(table, comparison->rule.requirement && pair->declared ? proof_names[pair->proof] : NULL);
        TABLE_NUMBERS(table, pair->declared, pair->outputs == OUTPUTS_DIFFER, pair->differences->len);
        for (size_t i = 0; i < G_N_ELEMENTS(either); i++)
            table_number(table, shown_if(pair->has_verdict, either[i]));
        for (size_t i = 0; i < G_N_ELEMENTS(fixed_only); i++)
            table_number(table, shown_if(pair->has_verdict && fixed, fixed_only[i]));
        table_text(table, sentence);
        const Stalls *stalls = ratios->stalls;
        const double of_total[] = {1 + ratios->total.low, 1 + ratios->total.high,       (double)stalls[SIDE_A].count,
                                   stalls[SIDE_A].median, (double)stalls[SIDE_B].count, stalls[SIDE_B].median,
                                   pair->by_total};
        for (size_t i = 0; i < G_N_ELEMENTS(of_total); i++)
            table_number(table, shown_if(pair->has_verdict && isfinite(of_total[i]), of_total[i]));
    }
    return table;
}

static char *describe_variant(const Scenario *variant)
{
    GString *text = g_string_new(text_or(variant->command, text_or(variant->python, variant->worker)));
    if (variant->kernel != KERNEL_NONE)
        g_string_printf(text, "%s %s %d", framework_names[variant->framework], kernel_names[variant->kernel],
                        MAX(variant->size, variant->batch));
    if (variant->threads)
        g_string_append_printf(text, ", %s", format_counted(variant->threads, "thread").s);
    if (variant->dir)
        g_string_append_printf(text, ", in %s", variant->dir);
    if (variant->interpreter)
        g_string_append_printf(text, ", by %s", variant->interpreter);
    /* Values stay out, as reports are shared and environments hold secrets. */
    for (char **setting = variant->env; setting && *setting; setting++)
        g_string_append_printf(text, ", with %.*s set", (int)strcspn(*setting, "="), *setting);
    return g_string_free(text, FALSE);
}

/* Of a variant's runs in POSITION, or in any if that is 0. */
static Summary summarise_runs(const Rounds *rounds, guint variant, int position)
{
    g_autofree double *values = g_new(double, rounds->count + 1);
    size_t count = 0;
    for (guint round = 0; round < rounds->count; round++) {
        gboolean whole = TRUE;
        for (guint other = 0; other < rounds->variants; other++)
            whole = whole && !isnan(rounds_run(rounds, round, other)->value);
        const Run *run = rounds_run(rounds, round, variant);
        if (whole && (!position || run->block->session == position))
            values[count++] = run->value;
    }
    return summary_of(values, count);
}

static Table *variants_table(const Comparison *comparison, gboolean with_numbers)
{
    Table *table = table_with(NULL, (const TableColumn[]){{"variant", .traits = TRAIT_KEY | TRAIT_TEXT},
                                                          {"median", comparison->unit, 0},
                                                          {"mean", comparison->unit, 0},
                                                          {"peak_rss_kb", UNIT_KIB, 0},
                                                          {"output_bytes", UNIT_COUNT, 0},
                                                          {"what", .traits = TRAIT_TEXT},
                                                          {0}});
    guint index = 0;
    FOR_EACH (Rounds, rounds, comparison->rounds) {
        for (guint variant = 0; variant < rounds->variants; variant++) {
            const Series *series = rounds->series[variant];
            const Scenario *scenario = comparison->plan ? comparison->plan->scenarios->pdata[index++] : NULL;
            g_autofree char *what = scenario ? describe_variant(scenario) : NULL;
            g_autoptr(Ragged) memory = metric_values(series, METRIC_MEMORY, 0);
            double peak = summary_median(memory->values, ragged_total(memory));
            Summary summary = summarise_runs(rounds, variant, 0);
            table_text(table, text_or(scenario && !scenario->group ? scenario->label : NULL, series->id.scenario));
            TABLE_NUMBERS(table, shown_if(with_numbers, summary.median), shown_if(with_numbers, summary.mean), peak,
                          facts_of(series).output_bytes);
            table_text(table, what);
        }
    }
    return table;
}

static Table *positions_table(const Comparison *comparison)
{
    Table *table =
        table_with("Each variant in each position", (const TableColumn[]){{"variant", .traits = TRAIT_KEY | TRAIT_TEXT},
                                                                          {"position", UNIT_COUNT, TRAIT_KEY},
                                                                          {"n", UNIT_COUNT, 0},
                                                                          {"mean", comparison->unit, 0},
                                                                          {"median", comparison->unit, 0},
                                                                          {0}});
    FOR_EACH (Rounds, rounds, comparison->rounds) {
        for (guint i = 0; i < rounds->variants * rounds->variants && !comparison->is_void &&
                          rounds->count >= comparison->planned_blocks;
             i++) {
            int position = (int)(i % rounds->variants) + 1;
            Summary summary = summarise_runs(rounds, i / rounds->variants, position);
            table_text(table, rounds->series[i / rounds->variants]->id.scenario);
            TABLE_NUMBERS(table, position, (double)summary.n, summary.mean, summary.median);
        }
    }
    return table;
}

static Table *lines_table(const char *name, const GPtrArray *lines)
{
    Table *table = table_with(NULL, (const TableColumn[]){{name, .traits = TRAIT_TEXT}, {0}});
    FOR_EACH (char, line, lines)
        table_text(table, line);
    return table;
}

static gboolean has_numbers(const Comparison *comparison)
{
    return ((const Pair *)comparison->pairs->pdata[0])->has_verdict;
}

void comparison_write_json(GString *out, const Comparison *comparison)
{
    static const TableColumn columns[] = {{"answer", .traits = TRAIT_TEXT},
                                          {"remarks", .traits = TRAIT_TEXT},
                                          {"design", .traits = TRAIT_TEXT},
                                          {"metric", .traits = TRAIT_TEXT},
                                          {"state", .traits = TRAIT_TEXT},
                                          {"require", .traits = TRAIT_TEXT},
                                          {"requirement", .traits = TRAIT_TEXT},
                                          {.name = "alpha"},
                                          {0}};
    static const char *const names[] = {"comparisons", "variants", "positions", "dropped", "context"};
    g_autoptr(Table) head = table_with(NULL, columns);
    g_autofree char *headline = verdict_headline(comparison);
    g_autofree char *remarks = verdict_remarks(comparison);
    Requirement requirement = comparison->rule.requirement;
    table_text(head, headline);
    table_text(head, remarks);
    table_text(head, design_names[comparison->design]);
    table_text(head, compare_metric_names[comparison->metric]);
    Event ending = comparison->state >= EVENT_FINISHED ? comparison->state : EVENT_STOPPED;
    table_text(head, comparison->is_void ? "void" : event_names[ending]);
    table_text(head, requirement ? requirement_names[requirement] : NULL);
    table_text(head, requirement ? proof_names[comparison_proof(comparison)] : NULL);
    table_number(head, comparison->alpha);
    Table *tables[] = {comparison_table(comparison), variants_table(comparison, has_numbers(comparison)),
                       positions_table(comparison), lines_table("reason", comparison->dropped),
                       lines_table("fact", comparison->context)};
    write_json_object(out, head, names, tables, G_N_ELEMENTS(tables));
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        table_free(tables[i]);
}

static Unit difference_unit(const Comparison *comparison)
{
    return comparison->design == DESIGN_FIXED ? comparison->unit : UNIT_CHANGE;
}

static Table *changes_table(const Comparison *comparison)
{
    Unit unit = difference_unit(comparison);
    Table *table = table_with(NULL, (const TableColumn[]){{"scenario", .traits = TRAIT_KEY | TRAIT_TEXT},
                                                          {"variant", .traits = TRAIT_KEY | TRAIT_TEXT},
                                                          {"verdict", .traits = TRAIT_TEXT},
                                                          {"required", .traits = TRAIT_TEXT},
                                                          {"blocks", UNIT_COUNT, 0},
                                                          {"change", unit, 0},
                                                          {"low", unit, 0},
                                                          {"high", unit, 0},
                                                          {"total", UNIT_CHANGE, 0},
                                                          {0}});
    gboolean fixed = comparison->design == DESIGN_FIXED;
    FOR_EACH (Pair, pair, comparison->pairs) {
        if (!pair->has_verdict)
            continue;
        table_text(table, pair->group);
        table_text(table, pair->labels[1]);
        table_text(table, pair->declared ? call_names[pair->call] : "(descriptive)");
        table_text(table, comparison->rule.requirement && pair->declared ? proof_names[pair->proof] : NULL);
        TABLE_NUMBERS(table, pair->differences->len, fixed ? pair->primary.median : pair->evidence.median,
                      fixed ? pair->primary.low : pair->evidence.low, fixed ? pair->primary.high : pair->evidence.high,
                      pair->evidence.total.change);
    }
    return table;
}

char *comparison_details(const Comparison *comparison, const Pair *pair)
{
    Unit unit = difference_unit(comparison);
    GString *text = g_string_new(NULL);
    const TotalChange *total = &pair->evidence.total;
    g_string_printf(text, "Total, all of %s's runs against all of %s's: %s", pair->labels[1], pair->labels[0],
                    format_value(UNIT_CHANGE, total->change).s);
    if (isfinite(total->high) && total->low > -1)
        g_string_append_printf(text, " (%s to %s)", format_value(UNIT_CHANGE, total->low).s,
                               format_value(UNIT_CHANGE, total->high).s);
    g_string_append_c(text, '.');
    if (comparison->design == DESIGN_FIXED && pair->sensitivity.k > 0)
        text_list_add(text, "\n", "Sensitivity, over the medians of %s: %s to %s (coverage %s).",
                      format_counted((double)pair->sensitivity.n, "order").s,
                      format_value(unit, pair->sensitivity.low).s, format_value(unit, pair->sensitivity.high).s,
                      format_share(pair->sensitivity.coverage).s);
    if (comparison->design == DESIGN_FIXED) {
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
        document_add_table(report, variants_table(comparison, has_numbers(comparison)));
    if (has_numbers(comparison))
        document_add_table(report, changes_table(comparison));
    FOR_EACH (Pair, pair, comparison->pairs) {
        if (!pair->declared || !pair->has_verdict)
            continue;
        g_autofree char *details = !suite && pair->differences->len ? comparison_details(comparison, pair) : NULL;
        document_add(report, PART_PARAGRAPH, "%s", text_or(details, ""));
        document_add_figure(report, comparison_differences(comparison, pair));
        document_add_figure(report, comparison_narrowing(comparison, pair));
    }
    if (has_numbers(comparison) && comparison->design == DESIGN_FIXED && !suite)
        document_add_table(report, positions_table(comparison));
    g_autoptr(GString) context = g_string_new(has_numbers(comparison) ? scope : NULL);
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

static Figure *framed(FigureStyle style, const Comparison *comparison, const Pair *pair, const char *what)
{
    Figure *figure = figure_new(style, "%s%s%s against %s: %s", text_or(pair->group, ""), pair->group ? ": " : "",
                                pair->labels[1], pair->labels[0], what);
    figure->y_unit = difference_unit(comparison);
    figure->x_label = "block";
    figure->y_marks[0] = -pair->margin;
    figure->y_marks[1] = pair->margin;
    figure_caption(figure, "%s",
                   pair->margin > 0 ? "The guide lines are the margin, on either side of no difference."
                                    : "The guide line is no difference.");
    return figure;
}

Figure *comparison_differences(const Comparison *comparison, const Pair *pair)
{
    Figure *figure = framed(FIGURE_POINTS, comparison, pair, "the difference in each block");
    Trace *traces[] = {figure_trace(figure, "ran second"), figure_trace(figure, "ran first")};
    for (guint i = 0; i < pair->kept->len; i += pair->kept->len / MOST_POINTS + 1) {
        guint round = g_array_index(pair->kept, guint, i);
        gboolean first = rounds_run(pair->rounds, round, pair->variant)->block->session <
                         rounds_run(pair->rounds, round, 0)->block->session;
        trace_add(traces[first], i + 1, g_array_index(pair->differences, double, i));
    }
    return figure;
}

Figure *comparison_narrowing(const Comparison *comparison, const Pair *pair)
{
    Figure *figure = framed(FIGURE_LINES, comparison, pair, "the interval as it closed in");
    Trace *traces[] = {figure_trace(figure, "median"), figure_trace(figure, "high"), figure_trace(figure, "low")};
    g_auto(Sequence) sequence;
    sequence_init(&sequence);
    guint count = comparison->design == DESIGN_SEQUENTIAL ? pair->differences->len : 0;
    for (guint i = 0; i < count; i++) {
        sequence_add(&sequence, 1, 1 + g_array_index(pair->differences, double, i));
        if ((count - 1 - i) % (count / MOST_INTERVALS + 1))
            continue;
        Evidence evidence = sequence_evidence(&sequence, &comparison->rule);
        trace_add(traces[0], i + 1, evidence.median);
        trace_add(traces[1], i + 1, evidence.high);
        trace_add(traces[2], i + 1, evidence.low);
    }
    const Evidence *last = &pair->evidence;
    double reach = 2 * (last->high - last->low) + pair->margin / 2;
    figure->y_least = fmax(fmin(last->low, -pair->margin) - reach, -1);
    figure->y_most = fmax(last->high, pair->margin) + reach;
    return figure;
}
