#include "present/history_report.h"

#include <string.h>

#include "base/doubles.h"
#include "base/each.h"
#include "base/text.h"
#include "present/saved_words.h"
#include "report/glyphs.h"
#include "stats/summary.h"

enum { MOST_ROWS = 20, MOST_DRAWN = 8, SPARKLINE_WIDTH = 10, SHORT_COMMIT = 7 };
static const char WHOLE_SUITE[] = "(the whole suite)";

static const Step *step_at(const History *history, guint index)
{
    return &g_array_index(history->steps, Step, index);
}

static const Result *result_of(const History *history, const Step *step)
{
    return track_result(history->timeline, step->track, step->at);
}

static const char *subject_of(const Step *step)
{
    return step->benchmarks > 1 ? WHOLE_SUITE : step->track->name;
}

static ShortText change_of(const Step *step)
{
    return saved_change(&step->track->measure, step->change, step->before, step->after);
}

static ShortText date_of(const Result *result, const char *format)
{
    g_autoptr(GDateTime) date = isnan(result->date) ? NULL : g_date_time_new_from_unix_utc((gint64)result->date);
    g_autofree char *text = date ? g_date_time_format(date, format) : NULL;
    return format_short("%s", text_or(text, ""));
}

/* Without the folder that all share. */
static const char *short_name(const Timeline *timeline, const Result *result)
{
    const char *slash = strrchr(result->name, '/');
    size_t length = slash ? (size_t)(slash + 1 - result->name) : 0;
    FOR_EACH (Result, other, timeline->results)
        if (strncmp(other->name, result->name, length) != 0)
            return result->name;
    return result->name + length;
}

/* The largest regression; or else the largest of the others. */
static const Step *leading_step(const History *history)
{
    const Step *leading = NULL;
    for (guint i = 0; i < history->steps->len; i++) {
        const Step *step = step_at(history, i);
        gboolean is_better_known = leading && (step->change > 0) == (leading->change > 0) &&
                                   step->track->is_main >= leading->track->is_main &&
                                   fabs(step->change) > fabs(leading->change);
        if (!leading || (step->change > 0 && leading->change < 0) || is_better_known)
            leading = step;
    }
    return leading;
}

static void add_step_sentence(GString *text, const History *history, const Step *step)
{
    const Measure *measure = &step->track->measure;
    const char *where = short_name(history->timeline, result_of(history, step));
    if (step->benchmarks > 1)
        text_list_add(text, " ", "%u of %u benchmarks", step->benchmarks, history->benchmarks);
    else
        text_list_add(text, " ", "%s", step->track->name);
    const char *direction = saved_word(measure, step->change > 0 ? FINDING_SLOWER : FINDING_FASTER);
    if (step->finding == FINDING_DRIFT)
        g_string_append_printf(text, " grew %s little by little from %s on", direction, where);
    else
        g_string_append_printf(text, " %s %s%s at %s", step->finding == FINDING_SUSPECT ? "may have become" : "became",
                               direction, step->benchmarks > 1 ? " together" : "", where);
    g_string_append_printf(text, ": %s %s.", saved_metric_word(measure), change_of(step).s);
    if (step->benchmarks > 1)
        g_string_append(text, " That may be the machine.");
}

char *history_answer(const History *history)
{
    GString *text = g_string_new(NULL);
    guint results = history->timeline->results->len;
    const Step *leading = leading_step(history);
    guint longest = 0;
    FOR_EACH (Track, track, history->timeline->tracks)
        longest = MAX(longest, track->costs->len);
    if (leading)
        add_step_sentence(text, history, leading);
    else if (longest < HISTORY_RESULTS_FOR_STEPS)
        g_string_printf(
            text,
            "With %s of a benchmark, a step cannot be told from noise: that takes %d. `noisefloor diff` compares two.",
            format_counted(longest, "result").s, HISTORY_RESULTS_FOR_STEPS);
    else
        g_string_printf(text, "No step shows in %u results of %s.", results,
                        format_counted(history->benchmarks, "benchmark").s);
    if (history->steps->len > 1)
        g_string_append_printf(text, " There are %u steps in %u results.", history->steps->len, results);
    g_autofree char *obstacle = history_obstacle(history);
    if (history->rule.required && !obstacle)
        g_string_append(text, saved_requirement(history->rule, history_proof(history)).s);
    return g_string_free(text, FALSE);
}

Tone history_tone(const History *history)
{
    const Step *leading = leading_step(history);
    return leading ? saved_tone(leading->finding, leading->change) : TONE_PLAIN;
}

static void add_floor(GString *text, const History *history)
{
    const GPtrArray *tracks = history->timeline->tracks;
    g_autoptr(GArray) floors = doubles_new();
    const Track *noisiest = NULL;
    double greatest = -1;
    for (guint i = 0; i < tracks->len; i++) {
        if (!((const Track *)tracks->pdata[i])->is_main || isnan(history->floors[i]))
            continue;
        g_array_append_val(floors, history->floors[i]);
        noisiest = history->floors[i] > greatest ? tracks->pdata[i] : noisiest;
        greatest = fmax(greatest, history->floors[i]);
    }
    if (!noisiest)
        return;
    text_list_add(text, "\n", "Between steps, results differ by up to %s",
                  format_share(summary_median(doubles_of(floors), floors->len)).s);
    if (floors->len > 1)
        g_string_append_printf(text, ", and for %s by up to %s", noisiest->name, format_share(greatest).s);
    g_string_append(text, ": that is the floor.");
}

/* A benchmark's name starts with its package. */
static char *go_operands(const char *scenario)
{
    const char *end = strstr(scenario, ".Benchmark");
    g_autofree char *package = g_strndup(scenario, end ? (size_t)(end - scenario) : 0);
    gboolean is_plain = g_regex_match_simple("^\\w[\\w./-]*$", package, 0, 0);
    return g_strdup_printf("--build 'go test -c -o bench%s%s' --harness go ./bench", is_plain ? " " : "",
                           is_plain ? package : "");
}

/* What measures the benchmark again, as far as its results tell. */
static char *bisect_operands(const Track *track)
{
    if (track->command)
        return g_strdup(track->command);
    g_autofree char *pattern = text_whole_pattern(track->scenario);
    g_autofree char *word = text_shell_word(g_str_equal(track->tool, "hyperfine") ? track->scenario : pattern);
    if (g_str_equal(track->tool, "hyperfine"))
        return g_steal_pointer(&word);
    if (g_str_equal(track->tool, "go"))
        return go_operands(track->scenario);
    if (g_str_equal(track->tool, "pytest-benchmark"))
        return g_strdup("--results r.json 'pytest --benchmark-json=r.json'");
    if (g_str_equal(track->tool, "gbench"))
        return g_strdup_printf("--build BUILD --harness gbench PROGRAM --filter %s", word);
    return g_strdup_printf("--results FILE COMMAND --filter %s", word);
}

static void add_bisection(GString *text, const History *history)
{
    const Step *step = leading_step(history);
    if (!step || step->finding == FINDING_DRIFT || !step->track->is_main)
        return;
    const char *before = track_result(history->timeline, step->track, step->at - 1)->commit;
    const char *after = result_of(history, step)->commit;
    if (!before || !after)
        return;
    g_autofree char *operands = bisect_operands(step->track);
    g_autofree char *good = text_shell_word(before);
    g_autofree char *bad = text_shell_word(after);
    if (before == after)
        text_list_add(
            text, "\n",
            "The commit did not change there, so look at the machine, or at changes that were not committed.");
    else
        text_list_add(text, "\n", "To find the commit:\nnoisefloor bisect %.*s %.*s %s", *good == '\'' ? G_MAXINT : 12,
                      good, *bad == '\'' ? G_MAXINT : 12, bad, operands);
}

static const char *order_words(const Timeline *timeline)
{
    if (timeline->by_date)
        return "the order of their dates";
    return timeline->by_name ? "the order of their names" : "the order given";
}

static void add_failures(GString *text, const Timeline *timeline)
{
    const Result *newest = NULL;
    guint count = 0;
    FOR_EACH (Result, result, timeline->results) {
        newest = result->failed->len ? result : newest;
        count += result->failed->len > 0;
    }
    if (newest)
        text_list_add(text, "\n", "In %s, %s failed%s.", short_name(timeline, newest),
                      (const char *)newest->failed->pdata[0],
                      count > 1 ? format_short("; %u results have failures", count).s : "");
}

char *history_remarks(const History *history)
{
    const Timeline *timeline = history->timeline;
    GString *text = g_string_new(NULL);
    add_failures(text, timeline);
    add_floor(text, history);
    text_list_add(text, "\n", "They were recorded apart, and are in %s, from %s to %s.", order_words(timeline),
                  short_name(timeline, timeline->results->pdata[0]),
                  short_name(timeline, timeline->results->pdata[timeline->results->len - 1]));
    if (timeline->machines > 1)
        g_string_append_printf(text, " They come from %u machines, which are followed apart.", timeline->machines);
    if (history->rule.required)
        g_string_append_printf(text, " The requirement is about the newest %d.", HISTORY_NEWEST);
    if (history->rule.required && history->too_short)
        g_string_append_printf(text, " It leaves out %s with too few results.",
                               format_counted(history->too_short, "benchmark").s);
    add_bisection(text, history);
    return g_string_free(text, FALSE);
}

static void add_sparkline(Table *table, const Track *track)
{
    guint count = track->costs->len;
    guint width = MIN(count, SPARKLINE_WIDTH);
    double heights[SPARKLINE_WIDTH];
    for (guint i = 0; i < width; i++) {
        guint start = i * count / width;
        guint end = (i + 1) * count / width;
        double cost = i + 1 < width ? summary_median(doubles_of(track->costs) + start, end - start)
                                    : doubles_of(track->costs)[count - 1];
        heights[i] = measure_value(&track->measure, cost);
    }
    g_autofree char *line = glyphs_sparkline(heights, width);
    table_text(table, line);
}

static void add_step_row(Table *table, const History *history, const Step *step, size_t common)
{
    const Measure *measure = &step->track->measure;
    const Result *result = result_of(history, step);
    g_autofree char *name = g_strconcat(subject_of(step) + (step->benchmarks > 1 ? 0 : common),
                                        step->track->is_main ? NULL : " ", saved_metric_word(measure), NULL);
    double reach = fabs(measure_ratio(measure, step->high) - measure_ratio(measure, step->low)) / 2;
    ShortText change =
        measure->is_count ? change_of(step) : format_short("%s +-%s", change_of(step).s, format_share(reach).s);
    table_text(table, name);
    table_text(table, change.s);
    table_verdict(table, saved_word(measure, step->finding), saved_tone(step->finding, step->change));
    table_text(table, short_name(history->timeline, result));
    table_text(table, date_of(result, "%Y-%m-%d").s);
    table_text(table, format_short("%.*s", SHORT_COMMIT, text_or(result->commit, "")).s);
    add_sparkline(table, step->track);
}

Table *history_overview(const History *history, guint most, gboolean quiet_too, GPtrArray *tracks)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    FOR_EACH (Track, track, history->timeline->tracks)
        if (track->is_main)
            g_ptr_array_add(names, track->name);
    size_t common = saved_common_start(names);
    g_autofree char *heading = saved_names_heading(names, common);
    Table *table = table_with(NULL, (const TableColumn[]){{heading, .traits = TRAIT_KEY | TRAIT_TEXT},
                                                          {"step", .traits = TRAIT_TEXT},
                                                          {"verdict", .traits = TRAIT_TEXT},
                                                          {"first in", .traits = TRAIT_TEXT},
                                                          {"date", .traits = TRAIT_TEXT},
                                                          {"commit", .traits = TRAIT_TEXT},
                                                          {" ", .traits = TRAIT_TEXT | TRAIT_DRAWING},
                                                          {0}});
    g_autoptr(GHashTable) shown = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < MIN(history->steps->len, most); i++) {
        add_step_row(table, history, step_at(history, i), common);
        if (step_at(history, i)->benchmarks == 1)
            g_hash_table_add(shown, (void *)step_at(history, i)->track);
        if (tracks)
            g_ptr_array_add(tracks, (void *)step_at(history, i)->track);
    }
    FOR_EACH (Track, track, history->timeline->tracks) {
        if (!quiet_too || !track->is_main || g_hash_table_contains(shown, track))
            continue;
        table_text(table, track->name + common);
        while (table->cells->len % table->columns->len + 1 < table->columns->len)
            table_text(table, NULL);
        add_sparkline(table, track);
        if (tracks)
            g_ptr_array_add(tracks, track);
    }
    return table;
}

Figure *history_figure(const History *history, const Track *track)
{
    Figure *figure = figure_new(FIGURE_LINES, "The %s of %s", saved_metric_word(&track->measure), track->name);
    figure->x_label = "result";
    figure->x_unit = UNIT_COUNT;
    figure->y_unit = track->measure.unit;
    Trace *trace = figure_trace(figure, "");
    figure->y_least = INFINITY;
    figure->y_most = 0;
    for (guint i = 0; i < track->costs->len; i++) {
        double value = measure_value(&track->measure, doubles_of(track->costs)[i]);
        trace_add(trace, g_array_index(track->results, guint, i) + 1, value);
        figure->y_least = fmin(figure->y_least, 0.99 * value);
        figure->y_most = fmax(figure->y_most, 1.01 * value);
    }
    for (guint i = history->steps->len; i-- > 0;)
        if (step_at(history, i)->track == track)
            figure->x_mark = g_array_index(track->results, guint, step_at(history, i)->at) + 0.5;
    return figure;
}

Document *history_report(const History *history, gboolean full)
{
    Document *report = document_new("noisefloor history");
    g_autofree char *answer = history_answer(history);
    g_autofree char *remarks = history_remarks(history);
    g_autoptr(GPtrArray) tracks = g_ptr_array_new();
    document_add_answer(report, history_tone(history), answer);
    if (full || history->steps->len > 0) {
        Table *table = history_overview(history, full ? G_MAXUINT : MOST_ROWS, full, tracks);
        if (!full && history->steps->len > MOST_ROWS)
            table_note(table, "These are the newest %d; --verbose lists all.", MOST_ROWS);
        document_add_table(report, table);
    }
    document_add(report, PART_PARAGRAPH, "%s", remarks);
    g_autoptr(GHashTable) drawn = g_hash_table_new(NULL, NULL);
    FOR_EACH (Track, track, tracks)
        if (g_hash_table_size(drawn) < MOST_DRAWN && g_hash_table_add(drawn, track))
            document_add_figure(report, history_figure(history, track));
    return report;
}

Table *history_table(const History *history)
{
    Table *table = table_with(NULL, (const TableColumn[]){{"scenario", .traits = TRAIT_TEXT},
                                                          {"metric", .traits = TRAIT_TEXT},
                                                          {"input", .traits = TRAIT_TEXT},
                                                          {.name = "estimate"},
                                                          {.name = "low"},
                                                          {.name = "high"},
                                                          {"verdict", .traits = TRAIT_TEXT},
                                                          {.name = "old"},
                                                          {.name = "new"},
                                                          {"date", .traits = TRAIT_TEXT},
                                                          {"commit", .traits = TRAIT_TEXT},
                                                          {.name = "benchmarks"},
                                                          {0}});
    for (guint i = 0; i < history->steps->len; i++) {
        const Step *step = step_at(history, i);
        const Measure *measure = &step->track->measure;
        double has_ratio = step->before > 0 && step->after > 0 ? 1 : NAN;
        double ends[] = {has_ratio * measure_ratio(measure, step->low), has_ratio * measure_ratio(measure, step->high)};
        table_text(table, subject_of(step));
        table_text(table, measure_name(measure));
        table_text(table, result_of(history, step)->name);
        TABLE_NUMBERS(table, measure_value(measure, step->after) / measure_value(measure, step->before),
                      fmin(ends[0], ends[1]), fmax(ends[0], ends[1]));
        table_text(table, finding_names[step->finding]);
        TABLE_NUMBERS(table, measure_value(measure, step->before), measure_value(measure, step->after));
        table_text(table, date_of(result_of(history, step), "%Y-%m-%dT%H:%M:%SZ").s);
        table_text(table, result_of(history, step)->commit);
        table_number(table, step->benchmarks);
    }
    return table;
}

static Table *floors_table(const History *history)
{
    Table *table = table_with(NULL, (const TableColumn[]){{"scenario", .traits = TRAIT_TEXT},
                                                          {"metric", .traits = TRAIT_TEXT},
                                                          {.name = "results"},
                                                          {.name = "floor"},
                                                          {0}});
    for (guint i = 0; i < history->timeline->tracks->len; i++) {
        const Track *track = history->timeline->tracks->pdata[i];
        table_text(table, track->name);
        table_text(table, measure_name(&track->measure));
        TABLE_NUMBERS(table, track->costs->len, history->floors[i]);
    }
    return table;
}

void history_write_json(GString *out, const History *history)
{
    g_autoptr(Table) head = table_with(NULL, (const TableColumn[]){{"answer", .traits = TRAIT_TEXT},
                                                                   {"remarks", .traits = TRAIT_TEXT},
                                                                   {"requirement", .traits = TRAIT_TEXT},
                                                                   {0}});
    g_autofree char *answer = history_answer(history);
    g_autofree char *remarks = history_remarks(history);
    g_autoptr(Table) steps = history_table(history);
    g_autoptr(Table) floors = floors_table(history);
    table_text(head, answer);
    table_text(head, remarks);
    table_text(head, history->rule.required ? proof_names[history_proof(history)] : NULL);
    write_json_object(out, head, NAMES("steps", "floors"), (Table *[]){steps, floors}, 2);
}
