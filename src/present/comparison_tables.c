#include "present/comparison_tables.h"

#include <string.h>

#include "base/each.h"
#include "base/text.h"
#include "compare/variant.h"
#include "present/remarks.h"
#include "present/verdicts.h"
#include "report/document.h"

enum { MOST_IN_POSITIONS = 26 };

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
    {"duet", .traits = TRAIT_FLAG},
    {.name = "baseline_rank"},
    {.name = "variant_rank"},
    {"baseline_parameters", .traits = TRAIT_TEXT | TRAIT_MAP},
    {"variant_parameters", .traits = TRAIT_TEXT | TRAIT_MAP},
    {0},
};

static void add_parameters(Table *table, const Rounds *rounds, guint variant)
{
    const Scenario *scenario = rounds->group ? rounds->group->variants->pdata[variant] : NULL;
    g_autoptr(GString) words = g_string_new(NULL);
    for (char **pair = scenario ? scenario->workload.parameters : NULL; pair && *pair; pair++) {
        const char *value = strchr(*pair, '=') + 1;
        g_autofree char *word = text_shell_word(value);
        text_list_add(words, " ", "%.*s%s", (int)(value - *pair), *pair, word);
    }
    table_text(table, words->str);
}

static double rank_of(const Comparison *comparison, guint variant)
{
    for (guint i = 0; i < comparison->places->len; i++)
        if (g_array_index(comparison->places, Place, i).variant == variant)
            return g_array_index(comparison->places, Place, i).rank;
    return NAN;
}

Table *comparison_table(const Comparison *comparison)
{
    Table *table = table_with(NULL, pair_columns);
    gboolean in_units = comparison->design->in_units;
    double no_difference = in_units ? 0 : 1; /* a change is given as a ratio */
    FOR_EACH (Pair, pair, comparison->pairs) {
        const Evidence *ratios = &pair->evidence;
        const double either[] = {no_difference + pair->primary.median,
                                 no_difference + pair->primary.low,
                                 no_difference + pair->primary.high,
                                 (double)pair->primary.k,
                                 pair->primary.coverage,
                                 pair->margin,
                                 1 + ratios->total.change,
                                 pair->medians[0],
                                 pair->medians[1],
                                 pair->drift,
                                 pair->when_first + no_difference,
                                 pair->when_second + no_difference};
        const double fixed_only[] = {pair->sensitivity.low,      pair->sensitivity.high,
                                     pair->sensitivity.coverage, pair->hodges_lehmann.median,
                                     pair->hodges_lehmann.low,   pair->hodges_lehmann.high,
                                     pair->resolution,           pair->below_resolution};
        g_autofree char *sentence = verdict_sentence(comparison, pair);
        table_text(table, pair->group);
        table_text(table, pair->labels[0]);
        table_text(table, pair->labels[1]);
        table_text(table, pair->has_verdict || pair->call == CALL_VOID ? call_names[pair->call] : NULL);
        table_text(table, comparison->rule.requirement && pair->declared ? proof_names[pair->proof] : NULL);
        TABLE_NUMBERS(table, pair->declared, pair->outputs == OUTPUTS_DIFFER, pair->differences->len);
        for (size_t i = 0; i < G_N_ELEMENTS(either); i++)
            table_number(table, shown_if(pair->has_verdict, either[i]));
        for (size_t i = 0; i < G_N_ELEMENTS(fixed_only); i++)
            table_number(table, shown_if(pair->has_verdict && in_units, fixed_only[i]));
        table_text(table, sentence);
        const Stalls *stalls = ratios->stalls;
        const double of_total[] = {1 + ratios->total.low, 1 + ratios->total.high,       (double)stalls[SIDE_A].count,
                                   stalls[SIDE_A].median, (double)stalls[SIDE_B].count, stalls[SIDE_B].median,
                                   pair->by_total};
        for (size_t i = 0; i < G_N_ELEMENTS(of_total); i++)
            table_number(table, shown_if(pair->has_verdict && isfinite(of_total[i]), of_total[i]));
        TABLE_NUMBERS(table, pair->rounds->duet, rank_of(comparison, pair->baseline),
                      rank_of(comparison, pair->variant));
        add_parameters(table, pair->rounds, pair->baseline);
        add_parameters(table, pair->rounds, pair->variant);
    }
    return table;
}

char *comparison_describe_variant(const Scenario *variant)
{
    const Workload *workload = &variant->workload;
    GString *text = g_string_new(workload->text);
    if (workload->kind == WORKLOAD_KERNEL)
        g_string_printf(text, "%s %s %d", framework_names[workload->framework], kernel_names[workload->kernel],
                        MAX(workload->size, workload->batch));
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

static Table *variants_table(const Comparison *comparison)
{
    Table *table = table_with(NULL, (const TableColumn[]){{"variant", .traits = TRAIT_KEY | TRAIT_TEXT},
                                                          {"median", comparison->unit, 0},
                                                          {"mean", comparison->unit, 0},
                                                          {"peak_rss_kb", UNIT_KIB, 0},
                                                          {"output_bytes", UNIT_COUNT, 0},
                                                          {"what", .traits = TRAIT_TEXT},
                                                          {"stdout_bytes", UNIT_COUNT, 0},
                                                          {0}});
    gboolean with_numbers = comparison_has_verdict(comparison);
    FOR_EACH (Rounds, rounds, comparison->rounds) {
        for (guint variant = 0; variant < rounds->variants; variant++) {
            VariantFacts facts = variant_facts(comparison, rounds, variant);
            g_autofree char *what = facts.scenario ? comparison_describe_variant(facts.scenario) : NULL;
            gboolean in_suite = rounds->group && rounds->group->name;
            table_text(table, in_suite ? rounds->series[variant]->id.scenario : rounds->labels[variant]);
            TABLE_NUMBERS(table, shown_if(with_numbers, facts.runs.median), shown_if(with_numbers, facts.runs.mean),
                          facts.peak_rss_kb, facts.output_bytes);
            table_text(table, what);
            table_number(table, facts.stdout_bytes);
        }
    }
    return table;
}

Table *comparison_positions_table(const Comparison *comparison)
{
    Table *table =
        table_with("Each variant in each position", (const TableColumn[]){{"variant", .traits = TRAIT_KEY | TRAIT_TEXT},
                                                                          {"position", UNIT_COUNT, TRAIT_KEY},
                                                                          {"n", UNIT_COUNT, 0},
                                                                          {"mean", comparison->unit, 0},
                                                                          {"median", comparison->unit, 0},
                                                                          {0}});
    FOR_EACH (Rounds, rounds, comparison->rounds) {
        gboolean has_positions =
            comparison_has_verdict(comparison) && !comparison->design->ranks && rounds->variants <= MOST_IN_POSITIONS;
        for (guint i = 0; has_positions && i < rounds->variants * rounds->variants; i++) {
            int position = (int)(i % rounds->variants) + 1;
            Summary summary = variant_runs(comparison, rounds, i / rounds->variants, position);
            table_text(table, rounds->series[i / rounds->variants]->id.scenario);
            TABLE_NUMBERS(table, position, (double)summary.n, summary.mean, summary.median);
        }
    }
    return table;
}

static Table *ranking_table(const Comparison *comparison)
{
    static const TableColumn columns[] = {{.name = "rank"},
                                          {"variant", .traits = TRAIT_TEXT},
                                          {"parameters", .traits = TRAIT_TEXT | TRAIT_MAP},
                                          {.name = "blocks"},
                                          {.name = "median"},
                                          {.name = "estimate"},
                                          {.name = "low"},
                                          {.name = "high"},
                                          {.name = "peak_rss_kb"},
                                          {.name = "output_bytes"},
                                          {0}};
    Table *table = table_with(NULL, columns);
    const Rounds *rounds = comparison->rounds->pdata[0];
    for (guint i = 0; i < comparison->places->len; i++) {
        const Place *place = &g_array_index(comparison->places, Place, i);
        VariantFacts facts = variant_facts(comparison, rounds, place->variant);
        Interval change = place->against_best ? place->against_best->primary : (Interval){0};
        table_number(table, place->rank);
        table_text(table, rounds->labels[place->variant]);
        add_parameters(table, rounds, place->variant);
        TABLE_NUMBERS(table, (double)facts.runs.n, facts.runs.median, 1 + change.median, 1 + change.low,
                      1 + change.high, facts.peak_rss_kb,
                      isnan(facts.output_bytes) ? facts.stdout_bytes : facts.output_bytes);
    }
    return table;
}

static Table *counts_table(const Comparison *comparison)
{
    Table *table = table_with(NULL, (const TableColumn[]){{"group", .traits = TRAIT_TEXT},
                                                          {"variant", .traits = TRAIT_TEXT},
                                                          {"metric", .traits = TRAIT_TEXT},
                                                          {"verdict", .traits = TRAIT_TEXT},
                                                          {.name = "baseline_median"},
                                                          {.name = "variant_median"},
                                                          {0}});
    FOR_EACH (Pair, pair, comparison->pairs) {
        for (const Count *count = pair->counts; count < pair->counts + PAIR_COUNTS; count++) {
            if (isnan(count->medians[SIDE_A]))
                continue;
            table_text(table, pair->group);
            table_text(table, pair->labels[SIDE_B]);
            table_text(table, metric_table[count->metric].name);
            table_text(table, call_names[count->call]);
            table_numbers(table, count->medians, SIDE_COUNT);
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
                                          {.name = "geometric_mean"},
                                          {0}};
    static const char *const names[] = {"comparisons", "variants", "positions",  "dropped",
                                        "context",     "ranking",  "allocations"};
    g_autoptr(Table) head = table_with(NULL, columns);
    g_autofree char *headline = verdict_headline(comparison);
    g_autofree char *remarks = verdict_remarks(comparison);
    Requirement requirement = comparison->rule.requirement;
    table_text(head, headline);
    table_text(head, remarks);
    table_text(head, comparison->design->name);
    gboolean all_duets = TRUE;
    FOR_EACH (Rounds, rounds, comparison->rounds)
        all_duets = all_duets && rounds->duet;
    table_text(head, metric_table[all_duets ? METRIC_CPU : comparison->metric].name);
    Event ending = comparison->state >= EVENT_FINISHED ? comparison->state : EVENT_STOPPED;
    table_text(head, comparison->is_void ? "void" : event_names[ending]);
    table_text(head, requirement ? requirement_names[requirement] : NULL);
    table_text(head, requirement ? proof_names[comparison_proof(comparison)] : NULL);
    TABLE_NUMBERS(head, comparison->alpha, 1 + verdict_geometric_mean(comparison));
    Table *tables[] = {comparison_table(comparison),
                       variants_table(comparison),
                       comparison_positions_table(comparison),
                       lines_table("reason", comparison->dropped),
                       lines_table("fact", comparison->context),
                       ranking_table(comparison),
                       counts_table(comparison)};
    write_json_object(out, head, names, tables, G_N_ELEMENTS(tables));
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        table_free(tables[i]);
}
