#include "present/live.h"

#include "app.h"
#include "base/clock.h"
#include "base/text.h"
#include "follow.h"
#include "views/status.h"
#include "widgets/chart.h"
#include "widgets/draw.h"
#include "widgets/names.h"
#include "widgets/zones.h"

enum { PANEL_HEIGHT = 5 };

static struct {
    Scroll scroll;
    gboolean pinned;  /* on the cursor's series; otherwise it follows the run */
    GHashTable *rows; /* a series' LiveRow, until it gains a block */
    Metric metric;
} state;

static const LiveRow *row_of(const Series *series)
{
    if (!state.rows)
        state.rows = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)live_row_free);
    if (state.metric != app.lens.metric)
        g_hash_table_remove_all(state.rows);
    state.metric = app.lens.metric;
    LiveRow *row = g_hash_table_lookup(state.rows, series);
    if (!row || row->blocks != series->blocks->len) {
        row = live_row(series, app.lens.metric);
        g_hash_table_insert(state.rows, (void *)series, row);
    }
    return row;
}

static void draw_rows(Rect area, const Record *record)
{
    const GPtrArray *all = record->study->series;
    NameColumns names = names_measure(record->study);
    names_narrow(&names, MAX(area.width - 48, 18));
    scroll_fit(&state.scroll, (int)all->len, area.height - 1);
    static const char *const headings[] = {"blocks", "median", "CV", "lag-1", "deferred"};
    static const int widths[] = {-7, -9, -6, -6, -8};
    Rect heading = cut_top(&area, 1);
    names_draw(&heading, &names, NULL, STYLE_FAINT);
    for (size_t column = 0; column < G_N_ELEMENTS(headings); column++)
        draw_cell(&heading, widths[column], STYLE_FAINT, headings[column]);
    draw_run(&heading, STYLE_FAINT, " %s", heading.width > 14 ? "block medians" : "trend");
    for (int i = state.scroll.first; i < (int)all->len && area.height > 0; i++) {
        const Series *series = all->pdata[i];
        const LiveRow *row = row_of(series);
        Rect line = cut_top(&area, 1);
        zones_add(line, (Command){ACTION_PICK, i, 0});
        Style of_cursor = state.pinned ? STYLE_SELECTED : STYLE_KEY;
        names_draw(&line, &names, series, i == state.scroll.cursor ? of_cursor : STYLE_PLAIN);
        const ShortText cells[] = {
            plan_compares(record->plan)
                ? format_count(row->blocks)
                : format_short("%u/%d", row->blocks, record->plan->executions * record->plan->sessions),
            format_value(metric_unit(app.lens.metric, series), row->summary.median),
            format_share(row->summary.cv),
            format_value(UNIT_CORRELATION, row->lag1),
            format_count(row->facts.attempts[STATUS_DEFERRED]),
        };
        for (size_t column = 0; column < G_N_ELEMENTS(cells); column++)
            draw_cell(&line, widths[column], STYLE_PLAIN, cells[column].s);
        draw_sparkline(rect_inset(line, 1, 0), row->medians, NAN, NAN, INFINITY);
    }
}

static char *busy_lately(const Record *record, const Series *series, double now)
{
    enum { LATELY_SECONDS = 8 };
    for (guint i = 0; i < record->progress->len; i++)
        if (g_str_equal(record_progress(record, i)->context->name, series->given.context))
            return record_rivals(record_progress(record, i), now - LATELY_SECONDS);
    return NULL;
}

static void draw_gate(Rect area, const Record *record, const Series *series, const GateRule *gate,
                      const LiveBlock *block)
{
    const Attempt *last = &block->last;
    gboolean deferring =
        follow_running() && last->status == STATUS_DEFERRED && series->latest_block->outcome == OUTCOME_STARTED;
    double wait = MAX(last->time + last->values[COLUMN_BACKOFF] - clock_unix(), 0);
    const char *position = last->status == STATUS_DEFERRED ? "was closed" : "open";
    Rect inside = deferring ? draw_box(area, STYLE_BAD, "Gate: DEFERRED, retry in %.2f s", wait)
                            : draw_box(area, STYLE_BOLD, "Gate: %s", gate->threshold > 0 ? position : "none");
    Rect line = cut_top(&inside, 1);
    double load = block->loads->len ? g_array_index(block->loads, double, block->loads->len - 1) : NAN;
    ShortText limit =
        gate->threshold > 0 ? format_short(" (limit %s)", format_percent(gate->threshold).s) : (ShortText){""};
    Rect reading = cut_right(&line, 5 + text_width(limit.s));
    draw_run(&line, STYLE_PLAIN, gate->scope == SCOPE_SYSTEM ? "system " : "others ");
    draw_sparkline(line, block->loads, 0, 1, gate->threshold > 0 ? gate->threshold : INFINITY);
    draw_run(&reading, deferring ? STYLE_BAD : STYLE_PLAIN, "%5s%s",
             isnan(load) ? "-" : format_percent(round(load * 100) / 100).s, limit.s);
    double counts[STATUS_COUNT];
    double total = live_attempts(record->study, counts);
    draw_line(&inside, STYLE_PLAIN, "deferred %s of %s attempts, %s", format_count(counts[STATUS_DEFERRED]).s,
              format_count(total).s, format_share(counts[STATUS_DEFERRED] / total).s);
    g_autofree char *busy = last->status == STATUS_DEFERRED ? busy_lately(record, series, last->time) : NULL;
    if (busy && *busy)
        draw_line(&inside, STYLE_BAD, "busy: %s", busy);
    draw_line(&inside, counts[STATUS_INVALID] + counts[STATUS_FAILED] ? STYLE_BAD : STYLE_PLAIN,
              "accepted %s, invalid %s, failed %s", format_count(counts[STATUS_ACCEPTED]).s,
              format_count(counts[STATUS_INVALID]).s, format_count(counts[STATUS_FAILED]).s);
}

static void draw_block(Rect area, const LiveBlock *block)
{
    Rect inside = draw_box(area, STYLE_BOLD, "This block");
    Rect line = cut_top(&inside, 1);
    static const Style styles[] = {STYLE_GOOD, STYLE_WARNING, STYLE_BAD};
    Style confidence = styles[text_index(block->confidence, NAMES("HIGH", "MEDIUM", "LOW"))];
    draw_run(&line, STYLE_PLAIN, "CV    %6s ", format_share(block->summary.cv).s);
    draw_cell(&line, 17, confidence,
              isnan(block->summary.cv) ? "" : format_short("%s confidence", block->confidence).s);
    draw_sparkline(line, block->running_cvs, NAN, NAN, INFINITY);
    const Ordering *ordering = &block->ordering;
    if (ordering->screened)
        draw_line(&inside, ordering->lag1_flagged ? STYLE_WARNING : STYLE_PLAIN, "lag-1  %s %s ±%.2f%s",
                  format_value(UNIT_CORRELATION, ordering->lag1).s, ordering->lag1_flagged ? "outside" : "within",
                  ordering->lag1_band, ordering->lag1_flagged ? ": flagged" : "");
    else
        draw_line(&inside, STYLE_PLAIN, "lag-1      -");
    const double *values = block->last.values;
    g_autoptr(GString) known = g_string_new(NULL);
    if (!isnan(values[COLUMN_STEAL]))
        text_list_add(known, " · ", "steal %s", format_share(values[COLUMN_STEAL]).s);
    if (!isnan(values[COLUMN_FREQUENCY]))
        text_list_add(known, " · ", "%.0f MHz", values[COLUMN_FREQUENCY]);
    if (!isnan(values[COLUMN_TEMPERATURE]))
        text_list_add(known, " · ", "%.0f C", values[COLUMN_TEMPERATURE]);
    if (!isnan(values[COLUMN_WATTS]))
        text_list_add(known, " · ", "%s", format_value(UNIT_WATTS, values[COLUMN_WATTS]).s);
    draw_line(&inside, STYLE_PLAIN, "%s", known->str);
}

static void draw_medians(Rect area, const Record *record, const Series *series)
{
    const GArray *medians = row_of(series)->medians;
    g_autoptr(Figure) figure = figure_new(FIGURE_POINTS, "The median of each of its blocks");
    figure->y_unit = metric_unit(app.lens.metric, series);
    figure->x_label = "block";
    figure->x_most = record->plan->executions * record->plan->sessions;
    for (guint i = 0; i < medians->len; i++)
        trace_add(figure_trace(figure, "median"), i + 1, g_array_index(medians, double, i));
    chart_draw(draw_box(area, STYLE_BOLD, "%s", figure->title), figure, NULL);
}

static void draw_series(Rect area, const Record *record, const Series *series)
{
    const Condition *condition = item_find(record->plan->conditions, series->id.condition);
    if (!series->latest_block || !condition) {
        const char *awaited = record->plan->energy.on ? "Measuring idle power…" : "Waiting for its first attempt…";
        draw_notice(draw_box(area, STYLE_BOLD, "%s", series->id.scenario),
                    follow_running() ? awaited : "It has no attempts.");
        return;
    }
    const GateRule *gate = &condition->gate;
    g_autoptr(LiveBlock) block = live_block(series, metric_resolve(app.lens.metric, series),
                                            gate->scope == SCOPE_SYSTEM ? COLUMN_LOAD_BEFORE : COLUMN_OTHERS_BEFORE);
    Rect panels = cut_bottom(&area, PANEL_HEIGHT);
    if (area.width >= 140)
        draw_medians(cut_right(&area, area.width / 2), record, series);
    g_autofree char *names = names_shared(NULL, series);
    Rect chart = draw_box(area, STYLE_BOLD, "%s · %s · block %d.%d · %u/%d", series->id.scenario, names,
                          series->latest_block->execution, series->latest_block->session, block->accepted,
                          record->plan->observations);
    block->figure->x_label = area.height > 14 ? "attempt" : "";
    block->figure->x_most = record->plan->observations;
    chart_draw(chart, block->figure, NULL);
    draw_gate(cut_left(&panels, panels.width / 2), record, series, gate, block);
    draw_block(panels, block);
}

static void draw(Rect area)
{
    const Record *record = app_record();
    if (app_draw_empty(area))
        return;
    if (!record) {
        draw_notice(
            area,
            "Only a single record of noisefloor's own has attempts to watch.\nPress 3 for the matrix of what is open.");
        return;
    }
    int count = (int)record->study->series->len;
    guint latest = 0;
    if (!state.pinned && g_ptr_array_find(record->study->series, record->latest, &latest))
        state.scroll.cursor = (int)latest;
    status_draw(&area, record);
    draw_rows(rect_inset(cut_bottom(&area, MIN(count + 1, area.height / 3)), 1, 0), record);
    draw_series(area, record, record->study->series->pdata[CLAMP(state.scroll.cursor, 0, count - 1)]);
}

static void act(Command command)
{
    if (command.action == ACTION_ENTER)
        app_go(TAB_MATRIX);
    else if (command.action == ACTION_BACK)
        state.pinned = FALSE;
    if (command.action != ACTION_VERTICAL && command.action != ACTION_PAGE && command.action != ACTION_PICK)
        return;
    int step = command.value * (command.action == ACTION_PAGE ? 5 : 1);
    state.scroll.cursor = CLAMP(command.action == ACTION_PICK ? step : state.scroll.cursor + step, 0, FAR);
    state.pinned = TRUE;
}

static void forget(void)
{
    g_clear_pointer(&state.rows, g_hash_table_unref);
    state.pinned = FALSE;
}

const View live_view = {
    "Live",
    draw,
    act,
    forget,
    .glossary =
        "chart\tEach attempt of the latest block, in order. Block 3.2 is execution 3, session 2.\n"
        "warm-up\tA block's first observations, which are recorded but left out of the estimates.\n"
        "gate\tBefore each observation it looks at the load. Above the limit it defers, and tries again after a wait "
        "that grows each time.\n"
        "others\tHow busy other programs kept the CPUs that this run may use.\n"
        "attempts\tAccepted; deferred by the gate; invalid, as when the run was suspended; or failed.\n"
        "CV\tThe standard deviation as a share of the mean: how much observations scatter. Less scatter gives more "
        "confidence.\n"
        "lag-1\tHow much each observation resembles the one before. Outside the band they are not independent, so "
        "averaging them helps less than it seems to. The table has the median over blocks.\n"
        "steal\tCPU time that the hypervisor gave to other guests.\n"
        "block medians\tOne mark a block. If they jump about, identical runs differ.",
};
