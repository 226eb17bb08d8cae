/* Sideways bars, a row each, with their values written out. */
#include "base/each.h"
#include "base/text.h"
#include "widgets/chart.h"
#include "widgets/draw.h"

typedef struct {
    guint category, trace;
    double value;
} Bar;

static int by_place(const void *first, const void *second)
{
    const Bar *a = first;
    const Bar *b = second;
    return a->category != b->category ? (int)a->category - (int)b->category : (int)a->trace - (int)b->trace;
}

static GArray *bars_of(const Figure *figure)
{
    GArray *bars = g_array_new(FALSE, FALSE, sizeof(Bar));
    for (guint trace = 0; trace < figure->traces->len; trace++) {
        const GArray *points = ((const Trace *)figure->traces->pdata[trace])->points;
        for (guint i = 0; i < points->len; i++)
            g_array_append_vals(
                bars, &(Bar){(guint)g_array_index(points, Point, i).x, trace, g_array_index(points, Point, i).y}, 1);
    }
    g_array_sort(bars, by_place);
    return bars;
}

int chart_height(const Figure *figure)
{
    g_autoptr(GArray) bars = figure->style == FIGURE_BARS ? bars_of(figure) : NULL;
    return bars ? (int)(bars->len + figure->categories->len) : G_MAXINT;
}

static void draw_bar(Rect row, const Axes *axes, double value, Style style)
{
    double cells = row.width / (axes->y_high - axes->y_low);
    int zero = (int)lround(-axes->y_low * cells);
    int eighths = (int)ceil(fabs(CLAMP(value, axes->y_low, axes->y_high)) * cells * 8);
    if (value < 0) {
        int length = MIN((eighths + 7) / 8, zero);
        draw_fill((Rect){row.x + zero - length, row.y, length, 1}, style, "█");
        return;
    }
    cut_left(&row, zero);
    draw_fill(cut_left(&row, eighths / 8), style, "█");
    if (value > axes->y_high)
        draw_glyph(row.x - 1, row.y, style, U'▶');
    else if (eighths % 8 && row.width > 0)
        draw_glyph(row.x, row.y, style, U"▏▎▍▌▋▊▉"[eighths % 8 - 1]);
}

/* A long name runs on beside the category's later bars. */
static void draw_category(Rect *row, int width, const Figure *figure, guint category, guint line)
{
    const char *name = figure->categories->pdata[category];
    g_auto(GStrv) lines = text_wrap(name, width);
    if (g_strv_length(lines) <= figure->traces->len)
        draw_cell(row, width, STYLE_PLAIN, line < g_strv_length(lines) ? lines[line] : "");
    else
        draw_cell(row, width, STYLE_PLAIN, line ? "" : name);
}

void chart_draw_bars(Rect area, const Figure *figure, int *first)
{
    g_autoptr(GArray) bars = bars_of(figure);
    Axes axes = figure_axes(figure);
    int category_width = 0;
    int trace_width = 0;
    int value_width = 0;
    FOR_EACH (char, category, figure->categories)
        category_width = CLAMP(text_width(category), category_width, area.width * 2 / 5);
    FOR_EACH (Trace, trace, figure->traces)
        trace_width = figure->traces->len > 1 ? CLAMP(text_width(trace->name), trace_width, area.width / 5) : 0;
    for (guint i = 0; i < bars->len; i++)
        value_width = MAX(value_width, text_width(format_value(figure->y_unit, g_array_index(bars, Bar, i).value).s));
    gboolean spaced = area.height >= chart_height(figure) - 1;
    Rect hint = cut_bottom(&area, (int)bars->len > area.height);
    *first = CLAMP(*first, 0, MAX((int)bars->len - area.height, 0));
    draw_line(&hint, STYLE_FAINT, "… %d to %d of %u; PgDn and PgUp scroll", *first + 1, *first + area.height,
              bars->len);
    for (guint i = *first, line = 0; i < bars->len && area.height > 0; i++) {
        const Bar *bar = &g_array_index(bars, Bar, i);
        gboolean leads = i == (guint)*first || bar[-1].category != bar->category;
        cut_top(&area, spaced && leads && i > 0);
        Rect row = cut_top(&area, 1);
        line = leads ? 0 : line + 1;
        draw_category(&row, category_width, figure, bar->category, line);
        if (trace_width)
            draw_cell(&row, trace_width, theme_trace(bar->trace),
                      ((const Trace *)figure->traces->pdata[bar->trace])->name);
        draw_cell(&row, -value_width, STYLE_BOLD, format_value(figure->y_unit, bar->value).s);
        if (row.height > 0 && row.width > 0)
            draw_bar(row, &axes, bar->value, theme_trace(bar->trace));
    }
}
