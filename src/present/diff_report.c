#include "present/diff_report.h"

#include "base/each.h"
#include "base/text.h"
#include "present/saved_words.h"

enum { MOST_SUSPECTS = 8, MOST_LONE = 5, MOST_DRAWN = 6, MOST_POINTS = 500 };

static const char *name_of(const DiffRow *row)
{
    return row->series[row->series[SIDE_B] ? SIDE_B : SIDE_A]->id.scenario;
}

/* Of the rows that say something of their own. */
static guint count_rows(const Diff *diff, Finding finding, gboolean main)
{
    guint count = 0;
    FOR_EACH (DiffRow, row, diff->rows)
        count += row->finding == finding && !row->mirrors && (row->is_main || finding >= FINDING_ADDED) == main;
    return count;
}

static const DiffRow *first_row(const Diff *diff, Finding finding, gboolean main)
{
    FOR_EACH (DiffRow, row, diff->rows)
        if (row->finding == finding && row->is_main == main && !row->mirrors)
            return row;
    return NULL;
}

static ShortText change_of(const DiffRow *row)
{
    return saved_change(row->measures, row->change, row->costs[SIDE_A], row->costs[SIDE_B]);
}

static void add_changed(GString *text, const Diff *diff, Finding finding)
{
    const DiffRow *row = first_row(diff, finding, TRUE);
    guint count = count_rows(diff, finding, TRUE);
    if (!row)
        return;
    const char *word = saved_word(row->measures, finding);
    if (diff->benchmarks == 1)
        text_list_add(text, " ", "%s is %s: %s %s.", name_of(row), word, saved_metric_word(row->measures),
                      change_of(row).s);
    else if (text->len > 0)
        text_list_add(text, " ", "%u %s %s.", count, count == 1 ? "is" : "are", word);
    else
        g_string_printf(text, "%u of %u benchmarks %s %s%s %s (%s).", count, diff->benchmarks,
                        count == 1 ? "is" : "are", word, count == 1 ? ":" : ", most of all", name_of(row),
                        change_of(row).s);
}

static void add_others(GString *text, const Diff *diff)
{
    const DiffRow *worse = first_row(diff, FINDING_SLOWER, FALSE);
    guint count = count_rows(diff, FINDING_SLOWER, FALSE);
    if (worse)
        text_list_add(text, " ", "%s is worse in %s (%s)%s.", name_of(worse), saved_metric_word(worse->measures),
                      change_of(worse).s,
                      count > 1 ? format_short(", and %s too", format_counted(count - 1, "other row").s).s : "");
    const DiffRow *suspect = first_row(diff, FINDING_SUSPECT, TRUE);
    count = count_rows(diff, FINDING_SUSPECT, TRUE);
    if (suspect && diff->benchmarks == 1)
        text_list_add(text, " ", "%s is suspect: %s %s, which these results cannot confirm.", name_of(suspect),
                      saved_metric_word(suspect->measures), change_of(suspect).s);
    else if (suspect && !first_row(diff, FINDING_SLOWER, TRUE) && !first_row(diff, FINDING_FASTER, TRUE))
        text_list_add(text, " ", "%u %s suspect%s %s (%s).", count, count == 1 ? "is" : "are",
                      count == 1 ? ":" : ", most of all", name_of(suspect), change_of(suspect).s);
    else if (suspect)
        text_list_add(text, " ", "%u %s suspect.", count, count == 1 ? "is" : "are");
    if (diff->failed->len > 0)
        text_list_add(text, " ", "%s failed%s.", ((const Series *)diff->failed->pdata[0])->id.scenario,
                      diff->failed->len > 1 ? format_short(", and %u more did", diff->failed->len - 1).s : "");
}

char *diff_answer(const Diff *diff)
{
    GString *text = g_string_new(NULL);
    add_changed(text, diff, FINDING_SLOWER);
    add_changed(text, diff, FINDING_FASTER);
    const DiffRow *unchanged = first_row(diff, FINDING_UNCHANGED, TRUE);
    if (text->len == 0 && diff->benchmarks > 1)
        g_string_printf(text, "None of %u benchmarks is shown to be slower or faster.", diff->benchmarks);
    else if (text->len == 0 && unchanged)
        g_string_printf(text, "%s is not shown to have changed: %s %s.", name_of(unchanged),
                        saved_metric_word(unchanged->measures), change_of(unchanged).s);
    add_others(text, diff);
    const Series *const *lone = diff->benchmarks == 1 ? ((const DiffRow *)diff->rows->pdata[0])->series : NULL;
    if (lone && lone[SIDE_A] && lone[SIDE_B] && lone[SIDE_A]->given.scenario != lone[SIDE_B]->given.scenario)
        text_list_add(text, " ", "The old one is %s.", lone[SIDE_A]->id.scenario);
    if (diff->machines[SIDE_A]) {
        g_autofree char *warning = g_strdup_printf("The machines differ (%s; %s), so no time is more than suspect. ",
                                                   diff->machines[SIDE_A], diff->machines[SIDE_B]);
        g_string_prepend(text, warning);
    } else if (diff->suite_shift != 0) {
        text_list_add(text, " ", "The whole suite has moved, by %s: that may be the machine.",
                      format_value(UNIT_CHANGE, expm1(diff->suite_shift)).s);
    }
    g_string_append(text, diff->failed->len ? "" : saved_requirement(diff->rule, diff_proof(diff)).s);
    return g_string_free(text, FALSE);
}

Tone diff_tone(const Diff *diff)
{
    const DiffRow *first = diff->rows->pdata[0];
    return diff->failed->len ? TONE_BAD : saved_tone(first->finding, first->change);
}

static const DiffRow *row_of_commonest_basis(const Diff *diff)
{
    guint counts[BASIS_COUNT] = {0};
    const DiffRow *commonest = NULL;
    FOR_EACH (DiffRow, row, diff->rows)
        if (row->is_main &&
            ++counts[row->basis] > (commonest && commonest->basis != row->basis ? counts[commonest->basis] : 0))
            commonest = row;
    return commonest;
}

/* Go and Google Benchmark can be run in pairs as they are; so can what noisefloor measured itself. */
static char *pairing_command(const DiffRow *row)
{
    const Series *old = row->series[SIDE_A];
    const Series *new = row->series[SIDE_B];
    if (old->variant && new->variant && old->variant != new->variant)
        return g_strdup_printf("%s %s", old->variant, new->variant);
    if (new->variant)
        return g_strdup_printf("%s --dir OLD --dir NEW", new->variant);
    if (g_str_equal(new->given.context, "go") || g_str_equal(new->given.context, "gbench"))
        return g_strdup_printf("--harness %s OLD-PROGRAM NEW-PROGRAM", new->given.context);
    return g_strdup(g_str_equal(new->given.context, "hyperfine") ? "'OLD COMMAND' 'NEW COMMAND'"
                                                                 : "--results FILE COMMAND --dir OLD --dir NEW");
}

char *diff_remarks(const Diff *diff)
{
    const DiffRow *row = row_of_commonest_basis(diff);
    if (diff->same_samples)
        return g_strdup("The two sides hold the very same samples.");
    if (row->basis == BASIS_EXACT)
        return g_strdup("These counts repeat exactly.");
    const DiffRow *leading = diff->rows->pdata[0];
    g_autofree char *command = pairing_command(leading->series[SIDE_A] && leading->series[SIDE_B] ? leading : row);
    g_autofree char *basis =
        row->basis == BASIS_BLOCKS
            ? g_strdup_printf("%zu and %zu processes", row->blocks[SIDE_A], row->blocks[SIDE_B])
            : g_strdup(row->basis == BASIS_SUITE ? "one process a side, judged against the rest of the suite"
                                                 : "one process a side, which can confirm nothing");
    return g_strdup_printf("These were recorded apart, and rest on %s. %s:\nnoisefloor compare %s", basis,
                           row->basis == BASIS_BLOCKS
                               ? "To run them in turns"
                               : "Five files a side would tell more, as would running them in turns",
                           command);
}

GPtrArray *diff_shown_rows(const Diff *diff, gboolean full)
{
    GPtrArray *shown = g_ptr_array_new();
    guint suspects = 0;
    FOR_EACH (DiffRow, row, diff->rows) {
        gboolean is_news =
            row->finding < FINDING_SUSPECT || (row->finding == FINDING_SUSPECT && suspects < MOST_SUSPECTS);
        if (row->mirrors || !(full || is_news))
            continue;
        suspects += row->finding == FINDING_SUSPECT;
        g_ptr_array_add(shown, row);
    }
    return shown;
}

Table *diff_overview(const GPtrArray *rows)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    gboolean all_times = TRUE;
    FOR_EACH (DiffRow, row, rows) {
        g_ptr_array_add(names, (void *)name_of(row));
        all_times = all_times && row->measures->metric == METRIC_WALL;
    }
    size_t common = saved_common_start(names);
    g_autofree char *heading = saved_names_heading(names, common);
    Table *table = table_with(NULL, (const TableColumn[]){{heading, .traits = TRAIT_KEY | TRAIT_TEXT},
                                                          {"metric", .traits = TRAIT_TEXT},
                                                          {.name = "old"},
                                                          {.name = "new"},
                                                          {"change", UNIT_CHANGE, 0},
                                                          {"interval", .traits = TRAIT_TEXT},
                                                          {"verdict", .traits = TRAIT_TEXT},
                                                          {0}});
    FOR_EACH (DiffRow, row, rows) {
        table_text(table, name_of(row) + common);
        table_text(table, all_times ? NULL : saved_metric_word(row->measures));
        for (Side side = SIDE_A; side < SIDE_COUNT; side++)
            table_quantity(table, row->measures->unit, measure_value(row->measures, row->costs[side]));
        table_number(table, row->costs[SIDE_A] > 0 ? measure_ratio(row->measures, row->change) - 1 : NAN);
        table_text(table, row->basis == BASIS_BLOCKS ? saved_interval(row->measures, row->low, row->high).s : NULL);
        table_verdict(table, saved_word(row->measures, row->finding), saved_tone(row->finding, row->change));
    }
    return table;
}

static void add_lone(GString *text, const Diff *diff, Finding finding, const char *heading)
{
    guint count = 0;
    FOR_EACH (DiffRow, row, diff->rows) {
        if (row->finding != finding || ++count > MOST_LONE)
            continue;
        if (count == 1)
            text_list_add(text, "\n", "%s: %s", heading, name_of(row));
        else
            g_string_append_printf(text, ", %s", name_of(row));
    }
    if (count > 0)
        g_string_append(text, count > MOST_LONE ? format_short(", and %u more.", count - MOST_LONE).s : ".");
}

static char *the_rest(const Diff *diff, gboolean full)
{
    GString *text = g_string_new(NULL);
    guint suspects = count_rows(diff, FINDING_SUSPECT, TRUE) + count_rows(diff, FINDING_SUSPECT, FALSE);
    guint unchanged = count_rows(diff, FINDING_UNCHANGED, TRUE);
    if (!full && suspects > MOST_SUSPECTS)
        text_list_add(text, " ", "%u more are suspect; --verbose lists all.", suspects - MOST_SUSPECTS);
    if (unchanged > 0 && diff->benchmarks > 1)
        text_list_add(text, " ", "%u %s no change.", unchanged, unchanged == 1 ? "shows" : "show");
    if (diff->benchmarks > 1)
        text_list_add(
            text, " ", "Geometric mean %s.",
            format_value(UNIT_CHANGE, measure_ratio(row_of_commonest_basis(diff)->measures, diff->geometric_mean) - 1)
                .s);
    if (!full) {
        add_lone(text, diff, FINDING_ADDED, "Added");
        add_lone(text, diff, FINDING_REMOVED, "Removed");
    }
    return g_string_free(text, FALSE);
}

Figure *diff_figure(const DiffRow *row)
{
    Figure *figure = figure_new(FIGURE_POINTS, "The %s of %s", saved_metric_word(row->measures), name_of(row));
    figure->x_label = "sample";
    figure->x_unit = UNIT_COUNT;
    figure->y_unit = row->measures->unit;
    size_t drawn = 0;
    for (Side side = SIDE_A; side < SIDE_COUNT; side++) {
        g_autoptr(Ragged) costs = row->series[side] ? measure_costs(&row->measures[side], row->series[side]) : NULL;
        size_t total = costs ? ragged_total(costs) : 0;
        for (size_t i = 0; i < total; i += 1 + total / MOST_POINTS)
            trace_add(figure_trace(figure, side == SIDE_A ? "old" : "new"), (double)(drawn + i + 1),
                      measure_value(row->measures, costs->values[i]));
        drawn += total;
    }
    return figure;
}

Document *diff_report(const Diff *diff, gboolean full)
{
    Document *report = document_new("noisefloor diff");
    g_autofree char *answer = diff_answer(diff);
    g_autofree char *rest = the_rest(diff, full);
    g_autofree char *remarks = diff_remarks(diff);
    g_autoptr(GPtrArray) rows = diff_shown_rows(diff, full);
    document_add_answer(report, diff_tone(diff), answer);
    if (rows->len > 0)
        document_add_table(report, diff_overview(rows));
    document_add(report, PART_PARAGRAPH, "%s%s%s", rest, *rest ? "\n" : "", remarks);
    for (guint i = 0; i < MIN(rows->len, MOST_DRAWN); i++)
        document_add_figure(report, diff_figure(rows->pdata[i]));
    return report;
}

Table *diff_table(const Diff *diff)
{
    Table *table = table_with(NULL, (const TableColumn[]){{"scenario", .traits = TRAIT_TEXT},
                                                          {"metric", .traits = TRAIT_TEXT},
                                                          {.name = "old"},
                                                          {.name = "new"},
                                                          {.name = "estimate"},
                                                          {.name = "low"},
                                                          {.name = "high"},
                                                          {"verdict", .traits = TRAIT_TEXT},
                                                          {"basis", .traits = TRAIT_TEXT},
                                                          {.name = "p"},
                                                          {.name = "old_blocks"},
                                                          {.name = "new_blocks"},
                                                          {0}});
    FOR_EACH (DiffRow, row, diff->rows) {
        const Measure *measure = row->measures;
        double has_ratio = row->costs[SIDE_A] > 0 || row->change == 0 ? 1 : NAN;
        double ends[] = {has_ratio * measure_ratio(measure, row->low), has_ratio * measure_ratio(measure, row->high)};
        gboolean has_gone = row->costs[SIDE_B] == 0 && row->costs[SIDE_A] > 0;
        table_text(table, name_of(row));
        table_text(table, measure_name(measure));
        TABLE_NUMBERS(table, measure_value(measure, row->costs[SIDE_A]), measure_value(measure, row->costs[SIDE_B]));
        TABLE_NUMBERS(table, has_gone ? 0 : has_ratio * measure_ratio(measure, row->change),
                      has_gone ? 0 : fmin(ends[0], ends[1]), has_gone ? 0 : fmax(ends[0], ends[1]));
        table_text(table, finding_names[row->finding]);
        table_text(table, basis_names[row->basis]);
        TABLE_NUMBERS(table, row->p, (double)row->blocks[SIDE_A], (double)row->blocks[SIDE_B]);
    }
    return table;
}

void diff_write_json(GString *out, const Diff *diff)
{
    g_autoptr(Table) head = table_with(NULL, (const TableColumn[]){{"answer", .traits = TRAIT_TEXT},
                                                                   {"remarks", .traits = TRAIT_TEXT},
                                                                   {"requirement", .traits = TRAIT_TEXT},
                                                                   {.name = "geometric_mean"},
                                                                   {0}});
    g_autofree char *answer = diff_answer(diff);
    g_autofree char *remarks = diff_remarks(diff);
    g_autoptr(Table) rows = diff_table(diff);
    table_text(head, answer);
    table_text(head, remarks);
    table_text(head, diff->rule.required ? proof_names[diff_proof(diff)] : NULL);
    table_number(head, measure_ratio(row_of_commonest_basis(diff)->measures, diff->geometric_mean));
    write_json_object(out, head, NAMES("changes"), &rows, 1);
}
