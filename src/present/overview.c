#include "present/overview.h"

#include <string.h>

#include "base/each.h"
#include "base/text.h"
#include "compare/variant.h"
#include "present/verdicts.h"
#include "report/glyphs.h"

enum { BAR_WIDTH = 8, SCALE_WIDTH = 17, MOST_BARS = 40, MOST_TRACES = 12 };

static gboolean is_ranking(const Comparison *comparison)
{
    return comparison->design->ranks && comparison->places->len > 0;
}

gboolean overview_lists_variants(const Comparison *comparison)
{
    guint declared = 0;
    FOR_EACH (Pair, pair, comparison->pairs)
        declared += pair->declared;
    return is_ranking(comparison) || declared == 1;
}

static void add_column(Table *table, const char *name, Unit unit, unsigned traits)
{
    g_autofree char *clean = text_clean(name);
    table_add_columns(table, (const TableColumn[]){{clean, unit, traits}, {0}});
}

static const Scenario *scenario_of(const Rounds *rounds, guint variant)
{
    return rounds->group ? rounds->group->variants->pdata[variant] : NULL;
}

static GStrv parameter_names(const Rounds *rounds)
{
    const Scenario *first = scenario_of(rounds, 0);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (char **pair = first ? first->workload.parameters : NULL; pair && *pair; pair++) {
        g_autofree char *name = g_strndup(*pair, strcspn(*pair, "="));
        g_strv_builder_add(names, name);
    }
    return g_strv_builder_end(names);
}

/* Whether each variant has values of its own, and no name from the user. */
static gboolean parameters_are_enough(const Rounds *rounds)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < rounds->variants; i++) {
        const Scenario *scenario = scenario_of(rounds, i);
        if (!scenario || scenario->label || !scenario->workload.parameters ||
            !g_hash_table_add(seen, g_strjoinv("\n", scenario->workload.parameters)))
            return FALSE;
    }
    return TRUE;
}

static const char *heading_of(const Comparison *comparison, const Rounds *rounds)
{
    if (rounds->duet)
        return metric_table[METRIC_CPU].phrase;
    if (comparison->metric == METRIC_WALL)
        return "time";
    return comparison->metric == METRIC_CPU ? metric_table[METRIC_CPU].phrase : metric_table[comparison->metric].name;
}

static void add_ratio(Table *table, const Pair *against_best)
{
    if (!against_best) {
        table_text(table, " ");
        return;
    }
    const Interval *change = &against_best->primary;
    if (against_best->by_total) {
        table_text(table, format_short("%.2fx in total", 1 + against_best->evidence.total.change).s);
        return;
    }
    int decimals = change->median < 9 ? 2 : change->median < 99;
    ShortText range = format_short(" (%.*f-%.*f)", decimals, 1 + change->low, decimals, 1 + change->high);
    table_text(table, isnan(change->median)
                          ? NULL
                          : format_short("%.*fx%s", decimals, 1 + change->median, change->k ? range.s : "").s);
}

/* What follows the metric. A column that no variant has a value in is not shown. */
static void add_other_facts(Table *table, const Comparison *comparison, const VariantFacts *facts)
{
    double output = isnan(facts->output_bytes) && facts->stdout_bytes > 0 ? facts->stdout_bytes : facts->output_bytes;
    TABLE_NUMBERS(table, comparison->unit == UNIT_NS ? NAN : facts->wall,
                  comparison->metric == METRIC_MEMORY ? NAN : facts->peak_rss_kb, output);
    ShortText stalls = format_short("%zu of %zu, at %s", facts->stalls.count, facts->runs.n,
                                    format_value(comparison->unit, facts->stalls.median).s);
    table_verdict(table, facts->stalls.count ? stalls.s : NULL, facts->stalls.count ? TONE_WARNING : TONE_PLAIN);
}

static Table *variants_table(const Comparison *comparison)
{
    const Rounds *rounds = comparison->rounds->pdata[0];
    gboolean ranked = is_ranking(comparison);
    gboolean labelled = !parameters_are_enough(rounds);
    g_auto(GStrv) names = parameter_names(rounds);
    Table *table = table_new(NULL);
    add_column(table, "rank", UNIT_COUNT, TRAIT_KEY);
    add_column(table, "variant", UNIT_PLAIN, TRAIT_KEY | TRAIT_TEXT);
    for (char **name = names; *name; name++)
        add_column(table, *name, UNIT_PLAIN, TRAIT_KEY | TRAIT_TEXT);
    add_column(table, heading_of(comparison, rounds), comparison->unit, 0);
    add_column(table, " ", UNIT_PLAIN, TRAIT_TEXT | TRAIT_DRAWING);
    add_column(table, "against the best", UNIT_PLAIN, TRAIT_TEXT);
    table_add_columns(table, (const TableColumn[]){{"time", UNIT_NS, 0},
                                                   {"memory", UNIT_KIB, 0},
                                                   {"output", UNIT_BYTES, 0},
                                                   {"stalls", .traits = TRAIT_TEXT},
                                                   {0}});
    g_autofree VariantFacts *all = g_new(VariantFacts, rounds->variants);
    double longest = 0;
    for (guint i = 0; i < rounds->variants; i++) {
        all[i] = variant_facts(comparison, rounds, i);
        longest = fmax(longest, all[i].runs.median);
    }
    for (guint row = 0; row < rounds->variants; row++) {
        Place place = ranked ? g_array_index(comparison->places, Place, row) : (Place){row, 0, NULL};
        const VariantFacts *facts = &all[place.variant];
        g_autofree char *bar = glyphs_bar(facts->runs.median / longest, BAR_WIDTH);
        table_number(table, ranked ? (double)place.rank : NAN);
        table_text(table, labelled ? rounds->labels[place.variant] : NULL);
        for (char **name = names; *name; name++)
            table_text(table, variant_parameter(facts->scenario, *name));
        table_number(table, facts->runs.median);
        table_text(table, ranked ? bar : NULL);
        if (ranked)
            add_ratio(table, place.against_best);
        else
            table_text(table, NULL);
        add_other_facts(table, comparison, facts);
    }
    return table;
}

/* A round number that holds the usual changes and the margin. What lies beyond it is drawn as an arrow. */
static double reach_of(const Comparison *comparison)
{
    static const double reaches[] = {0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1};
    double widest = 2 * comparison->rule.margin;
    FOR_EACH (Pair, pair, comparison->pairs)
        widest = fmax(widest, fmax(1.2 * fabs(pair->change.median), (pair->change.high - pair->change.low) / 2));
    size_t i = 0;
    while (i + 1 < G_N_ELEMENTS(reaches) && reaches[i] < widest)
        i++;
    return reaches[i];
}

/* The first count that changed: "2 to 3", or "16 B to 32 B". */
static void add_counts(Table *table, const Pair *pair)
{
    for (const Count *count = pair->counts; count < pair->counts + PAIR_COUNTS; count++) {
        Unit unit = metric_table[count->metric].unit;
        if (count->call != CALL_SLOWER && count->call != CALL_FASTER)
            continue;
        ShortText change = format_short("%s to %s", format_value(unit, count->medians[SIDE_A]).s,
                                        format_value(unit, count->medians[SIDE_B]).s);
        table_verdict(table, change.s, count->call == CALL_SLOWER ? TONE_BAD : TONE_GOOD);
        return;
    }
    table_text(table, NULL);
}

static Table *pairs_table(const Comparison *comparison, guint most_rows)
{
    const Pair *first = comparison->pairs->pdata[0];
    gboolean has_one_rival = comparison->pairs->len == comparison->rounds->len || !comparison->design->judges_all;
    double reach = reach_of(comparison);
    ShortText end = format_percent(reach);
    int gap = SCALE_WIDTH / 2 - (int)strlen(end.s) - 1;
    Table *table = table_new(NULL);
    add_column(table, "benchmark", UNIT_PLAIN, TRAIT_KEY | TRAIT_TEXT);
    add_column(table, "variant", UNIT_PLAIN, TRAIT_KEY | TRAIT_TEXT);
    add_column(table, first->labels[SIDE_A], comparison->unit, 0);
    add_column(table, has_one_rival ? first->labels[SIDE_B] : "its own", comparison->unit, 0);
    add_column(table, "change", UNIT_CHANGE, 0);
    add_column(table, format_short("-%s%*s0%*s+%s", end.s, gap, "", gap, "", end.s).s, UNIT_PLAIN,
               TRAIT_TEXT | TRAIT_DRAWING);
    add_column(table, "verdict", UNIT_PLAIN, TRAIT_TEXT);
    add_column(table, "required", UNIT_PLAIN, TRAIT_TEXT);
    add_column(table, "allocations", UNIT_PLAIN, TRAIT_TEXT);
    g_autoptr(GPtrArray) pairs = overview_pairs(comparison);
    guint left_out = 0;
    FOR_EACH (Pair, pair, pairs) {
        if (most_rows && table_rows(table) >= most_rows && verdict_is_no_news(pair)) {
            left_out++;
            continue;
        }
        TotalChange change = pair_change(pair);
        g_autofree char *interval = glyphs_interval(change.low, change.change, change.high, reach, SCALE_WIDTH);
        ShortText word = format_short("%s%s", verdict_word(comparison, pair), pair->by_total ? " in total" : "");
        table_text(table, pair->group);
        table_text(table, has_one_rival ? NULL : pair->labels[SIDE_B]);
        for (Side side = SIDE_A; side < SIDE_COUNT; side++)
            table_number(table, pair->has_verdict ? pair->medians[side] : NAN);
        table_number(table, change.change);
        table_text(table, interval);
        table_verdict(table, word.s, verdict_tone(comparison, pair));
        table_verdict(table, comparison->rule.requirement ? proof_names[pair->proof] : NULL,
                      verdict_tone(comparison, pair));
        add_counts(table, pair);
    }
    ShortText mean =
        format_short("Geometric mean %s.", format_value(UNIT_CHANGE, verdict_geometric_mean(comparison)).s);
    if (left_out)
        table_note(table, "%u more are equivalent within %s. %s", left_out, verdict_margin(comparison, first).s,
                   mean.s);
    else if (has_one_rival)
        table_note(table, "%s", mean.s);
    return table;
}

Table *overview_table(const Comparison *comparison, guint most_rows)
{
    return overview_lists_variants(comparison) ? variants_table(comparison) : pairs_table(comparison, most_rows);
}

GPtrArray *overview_pairs(const Comparison *comparison)
{
    if (!overview_lists_variants(comparison))
        return verdict_pairs_by_change(comparison);
    GPtrArray *pairs = g_ptr_array_new();
    const Rounds *rounds = comparison->rounds->pdata[0];
    for (guint row = 0; row < rounds->variants; row++) {
        guint other = MAX(row, 1); /* the first row has the second's pair */
        g_ptr_array_add(pairs, is_ranking(comparison) ? g_array_index(comparison->places, Place, other).against_best
                                                      : comparison->pairs->pdata[other - 1]);
    }
    return pairs;
}

/* Whether every variant has a number for it, and not all the same. */
static gboolean is_numeric(const Comparison *comparison, const char *name)
{
    double least = INFINITY;
    double most = -INFINITY;
    FOR_EACH (Scenario, scenario, comparison->plan->scenarios) {
        double value = 0;
        if (!parse_number(text_or(variant_parameter(scenario, name), ""), &value))
            return FALSE;
        least = fmin(least, value);
        most = fmax(most, value);
    }
    return least < most;
}

/* The variant's other values; and its label too, if it shares all its values with another. */
static char *trace_name(const Rounds *rounds, guint variant, char **names, const char *axis)
{
    const Scenario *scenario = scenario_of(rounds, variant);
    GString *name = g_string_new(NULL);
    for (; *names; names++)
        if (!g_str_equal(*names, axis))
            text_list_add(name, ", ", "%s", text_or(variant_parameter(scenario, *names), "''"));
    guint before = 0;
    guint alike = 0;
    for (guint i = 0; i < rounds->variants; i++) {
        char **values = scenario_of(rounds, i)->workload.parameters;
        gboolean same = g_strv_equal((const char *const *)values, (const char *const *)scenario->workload.parameters);
        alike += same;
        before += same && i < variant;
    }
    if (alike > 1) /* the first combination's labels name the traces */
        text_list_add(name, ", ", "%s", rounds->labels[before]);
    return g_string_free(name, FALSE);
}

static int leftmost_first(const void *first, const void *second)
{
    double gap = ((const Point *)first)->x - ((const Point *)second)->x;
    return (gap > 0) - (gap < 0);
}

Figure *overview_sweep(const Comparison *comparison)
{
    const Rounds *first = comparison->rounds->pdata[0];
    gboolean is_suite =
        first->group && scenario_of(first, 0)->workload.suite; /* whose benchmarks are not on one scale */
    g_auto(GStrv) names = is_suite ? g_new0(char *, 1) : parameter_names(first);
    char **axis = names;
    while (*axis && !is_numeric(comparison, *axis))
        axis++;
    Figure *figure = figure_new(FIGURE_LINES, "The %s by %s", heading_of(comparison, first), text_or(*axis, ""));
    figure->x_label = text_intern(*axis);
    figure->x_unit = UNIT_COUNT;
    figure->y_unit = comparison->unit;
    figure->from_zero = TRUE;
    FOR_EACH (Rounds, rounds, comparison->rounds) {
        for (guint i = 0; *axis && comparison_has_verdict(comparison) && i < rounds->variants; i++) {
            g_autofree char *name = trace_name(rounds, i, names, *axis);
            double value = g_ascii_strtod(variant_parameter(scenario_of(rounds, i), *axis), NULL);
            trace_add(figure_trace(figure, name), value, variant_runs(comparison, rounds, i, 0).median);
            if (value != floor(value))
                figure->x_unit = UNIT_PLAIN;
        }
    }
    if (figure->traces->len > MOST_TRACES) {
        figure_caption(figure, "These are the first %d of %u lines.", MOST_TRACES, figure->traces->len);
        g_ptr_array_set_size(figure->traces, MOST_TRACES);
    }
    FOR_EACH (Trace, trace, figure->traces)
        g_array_sort(trace->points, leftmost_first);
    return figure;
}

Figure *overview_bars(const Comparison *comparison)
{
    const Rounds *rounds = comparison->rounds->pdata[0];
    Figure *figure = figure_new(FIGURE_BARS, "The %s of each, best first", heading_of(comparison, rounds));
    figure->y_unit = comparison->unit;
    for (guint i = 0; i < MIN(comparison->places->len, MOST_BARS); i++) {
        guint variant = g_array_index(comparison->places, Place, i).variant;
        figure_bar(figure, rounds->labels[variant], "", variant_runs(comparison, rounds, variant, 0).median);
    }
    return figure;
}
