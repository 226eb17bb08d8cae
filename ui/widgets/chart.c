/* Lines, points and histograms. Lines are in braille, at eight dots a cell. */
#include "widgets/chart.h"

#include <string.h>

#include "base/each.h"
#include "base/text.h"
#include "widgets/draw.h"

typedef struct {
    const Figure *figure;
    Axes axes;
    Rect plot;
} Chart;

static double x_share(const Chart *chart, double x)
{
    return CLAMP((x - chart->axes.x_low) / (chart->axes.x_high - chart->axes.x_low), 0, 1);
}

/* From 0 at the top to 1 at the bottom. */
static double y_share(const Chart *chart, double y)
{
    const Axes *axes = &chart->axes;
    double share = axes->logarithmic ? log(axes->y_high / y) / log(axes->y_high / axes->y_low)
                                     : (axes->y_high - y) / (axes->y_high - axes->y_low);
    return isnan(share) ? 1 : CLAMP(share, 0, 1);
}

static int column_of(const Chart *chart, double x)
{
    return chart->plot.x + (int)lround(x_share(chart, x) * (chart->plot.width - 1));
}

static int row_of(const Chart *chart, double y)
{
    return chart->plot.y + (int)lround(y_share(chart, y) * (chart->plot.height - 1));
}

/* A trace's place among those that are not faint, which gives its colour and marker. */
static guint rank_of(const Figure *figure, const Trace *trace)
{
    guint rank = 0;
    FOR_EACH (Trace, earlier, figure->traces) {
        if (earlier == trace)
            break;
        rank += !earlier->faint;
    }
    return rank;
}

static Style style_of(const Figure *figure, const Trace *trace)
{
    if (trace->faint)
        return STYLE_FAINT;
    return trace->ticks ? STYLE_BAD : theme_trace(rank_of(figure, trace));
}

static gunichar marker_of(const Figure *figure, const Trace *trace)
{
    guint rank = rank_of(figure, trace);
    if (figure->style == FIGURE_LINES)
        return rank < 9 ? '1' + rank : 'a' + (rank - 9) % 26;
    if (figure->style == FIGURE_COLUMNS)
        return rank ? U'▒' : U'█';
    if (trace->ticks)
        return rank % 2 ? U'×' : '!';
    return trace->faint ? U'○' : U"●◆▪+"[rank % 4];
}

/* Returns the lines that it takes. With an AREA of no height it only counts them. */
static int draw_legend(Rect area, const Chart *chart)
{
    const Figure *figure = chart->figure;
    const char *remark = chart->axes.beyond && figure->style == FIGURE_POINTS ? "▲ off the scale" : NULL;
    if (chart->axes.logarithmic)
        remark = "log scale";
    int lines = 0;
    int used = area.width;
    for (guint i = figure->traces->len > 1 ? 0 : figure->traces->len; i < figure->traces->len + (remark != NULL); i++) {
        const Trace *trace = i < figure->traces->len ? figure->traces->pdata[i] : NULL;
        if (trace ? trace->points->len == 0 : !remark)
            continue;
        int width = trace ? 2 + text_width(trace->name) : text_width(remark);
        if (used + width > area.width) {
            lines++;
            used = 0;
        }
        Rect entry = {area.x + used, area.y + lines - 1, area.width - used, lines <= area.height};
        used += width + 2;
        char marker[8] = {0};
        g_unichar_to_utf8(trace ? marker_of(figure, trace) : 0, marker);
        draw_run(&entry, trace ? style_of(figure, trace) : STYLE_FAINT, "%s%s%s", marker, trace ? " " : "",
                 trace ? trace->name : remark);
    }
    return lines;
}

static void draw_points(const Chart *chart, const Trace *trace)
{
    Style style = style_of(chart->figure, trace);
    gunichar marker = marker_of(chart->figure, trace);
    for (guint i = 0; i < trace->points->len; i++) {
        Point point = g_array_index(trace->points, Point, i);
        gunichar glyph = marker;
        if (!trace->ticks && (point.y > chart->axes.y_high || point.y < chart->axes.y_low))
            glyph = point.y > chart->axes.y_high ? U'▲' : U'▼';
        draw_glyph(column_of(chart, point.x), row_of(chart, trace->ticks ? -INFINITY : point.y), style, glyph);
    }
}

/* What stands for a cell's braille DOTS without Unicode. */
static gunichar ascii_for(guint8 dots)
{
    enum { TOP = 0x09, MIDDLE = 0x36, BOTTOM = 0xc0 };
    if (dots & BOTTOM)
        return dots & TOP ? ':' : '.';
    return dots & MIDDLE ? '-' : '\'';
}

static void draw_curve(const Chart *chart, const Trace *trace)
{
    static const guint8 dots[4][2] = {{0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}};
    Rect plot = chart->plot;
    g_autofree guint8 *cells = g_new0(guint8, (size_t)plot.width * plot.height);
    for (guint i = 0; i < trace->points->len; i++) {
        Point ends[] = {g_array_index(trace->points, Point, i ? i - 1 : 0), g_array_index(trace->points, Point, i)};
        for (int end = 0; end < 2; end++)
            ends[end] = (Point){x_share(chart, ends[end].x) * (2 * plot.width - 1),
                                y_share(chart, ends[end].y) * (4 * plot.height - 1)};
        int steps = (int)fmax(fabs(ends[1].x - ends[0].x), fabs(ends[1].y - ends[0].y)) + 1;
        for (int step = 0; step <= steps; step++) {
            long x = lround(ends[0].x + (ends[1].x - ends[0].x) * step / steps);
            long y = lround(ends[0].y + (ends[1].y - ends[0].y) * step / steps);
            cells[y / 4 * plot.width + x / 2] |= dots[y % 4][x % 2];
        }
    }
    Style style = style_of(chart->figure, trace);
    for (int i = 0; i < plot.width * plot.height; i++) {
        gunichar ascii = ascii_for(cells[i]);
        if (cells[i])
            draw_glyph(plot.x + i % plot.width, plot.y + i / plot.width, style,
                       theme_has_unicode() ? 0x2800U + cells[i] : ascii);
    }
}

/* Each curve bears its number, at a place of its own, so that colour is not needed to tell them apart. */
static void number_curve(const Chart *chart, const Trace *trace)
{
    guint traces = chart->figure->traces->len;
    if (traces < 2 || trace->points->len == 0)
        return;
    double along =
        (rank_of(chart->figure, trace) + 1.0) / (traces + 1) * (chart->figure->x_unit == UNIT_SHARE ? 0.5 : 1);
    double position = along * (trace->points->len - 1);
    Point from = g_array_index(trace->points, Point, (guint)position);
    Point to = g_array_index(trace->points, Point, (guint)ceil(position));
    double part = position - floor(position);
    double row = (y_share(chart, from.y) * (1 - part) + y_share(chart, to.y) * part) * (4 * chart->plot.height - 1) / 4;
    draw_glyph(column_of(chart, from.x + (to.x - from.x) * part), chart->plot.y + (int)row,
               style_of(chart->figure, trace), marker_of(chart->figure, trace));
}

/* Where bins share a column of the screen, the tallest shows. HEIGHTS holds what each column has so far. */
static void draw_columns(const Chart *chart, const Trace *trace, double bin_width, int *heights)
{
    Rect plot = chart->plot;
    gunichar full = marker_of(chart->figure, trace);
    for (guint i = 0; i < trace->points->len; i++) {
        Point bin = g_array_index(trace->points, Point, i);
        int eighths = (int)ceil((1 - y_share(chart, bin.y)) * plot.height * 8);
        int first = column_of(chart, bin.x - bin_width / 2);
        for (int x = first; x < MAX(column_of(chart, bin.x + bin_width / 2), first + 1); x++) {
            for (int row = 0; eighths > heights[x - plot.x] && row * 8 < eighths; row++)
                draw_glyph(x, plot.y + plot.height - 1 - row, style_of(chart->figure, trace),
                           eighths - row * 8 >= 8 ? full : U"▁▂▃▄▅▆▇"[eighths - row * 8 - 1]);
            heights[x - plot.x] = MAX(heights[x - plot.x], eighths);
        }
    }
}

static ShortText tick_text(Unit unit, double value)
{
    if (value == 0)
        return (ShortText){"0"};
    if (unit == UNIT_SHARE || unit == UNIT_CHANGE)
        return format_short("%s%.6g%%", unit == UNIT_CHANGE && value > 0 ? "+" : "", 100 * value);
    return format_value(unit, value);
}

/* An axis with one tick has no scale, so a short one gets more ticks than it has room to space. */
static GArray *ticks_for(double low, double high, int room, Unit unit, gboolean logarithmic)
{
    enum { MOST_TRIED = 6 };
    GArray *ticks = figure_ticks(low, high, MAX(room, 2), unit, logarithmic);
    for (int most = MAX(room, 2) + 1; ticks->len < 2 && most <= MOST_TRIED; most++) {
        g_array_unref(ticks);
        ticks = figure_ticks(low, high, most, unit, logarithmic);
    }
    return ticks;
}

static void draw_y_axis(Chart *chart)
{
    const Axes *axes = &chart->axes;
    Unit unit = chart->figure->y_unit;
    g_autoptr(GArray) ticks =
        ticks_for(axes->y_low, axes->y_high, MIN(chart->plot.height / 2, 7), unit, axes->logarithmic);
    int width = 7; /* at least, so that a live chart does not shift as its labels change */
    for (guint i = 0; i < ticks->len; i++)
        width = MAX(width, text_width(tick_text(unit, g_array_index(ticks, double, i)).s));
    Rect labels = cut_left(&chart->plot, width + 1);
    Rect line = cut_left(&chart->plot, 1);
    draw_fill(line, STYLE_FAINT, "│");
    for (guint i = 0; i < ticks->len && axes->has_values; i++) {
        double value = g_array_index(ticks, double, i);
        Rect row = {labels.x, row_of(chart, value), labels.width, 1};
        draw_cell(&row, -width, STYLE_FAINT, tick_text(unit, value).s);
        draw_glyph(line.x, row.y, STYLE_FAINT, U'┤');
    }
}

/* Centres TEXT on the column X of LINE, unless it would touch a label that TAKEN marks. */
static gboolean place_label(Rect line, char *taken, int x, Style style, const char *text)
{
    int width = text_width(text);
    int first = CLAMP(x - line.x - width / 2, 0, MAX(line.width - width, 0));
    if (width > line.width || memchr(taken + first, 1, width + 2))
        return FALSE;
    memset(taken + first + 1, 1, width);
    draw_run(&(Rect){line.x + first, line.y, width, line.height}, style, "%s", text);
    return TRUE;
}

/* Labels are placed in order of importance: the mark, the ends, the axis's name, and then the rest. */
static void draw_x_axis(const Chart *chart, Rect line)
{
    enum { COLUMNS_A_TICK = 9 };
    const Figure *figure = chart->figure;
    cut_left(&line, chart->plot.x - line.x);
    g_autofree char *taken = g_malloc0(line.width + 2);
    g_autoptr(GArray) ticks =
        ticks_for(chart->axes.x_low, chart->axes.x_high, line.width / COLUMNS_A_TICK, figure->x_unit, FALSE);
    if (!isnan(figure->x_mark) && figure->x_unit == UNIT_SHARE)
        place_label(line, taken, column_of(chart, figure->x_mark), STYLE_WARNING, format_percent(figure->x_mark).s);
    for (int ends_only = 1; ends_only >= 0; ends_only--) {
        for (guint i = 0; i < ticks->len; i++) {
            double value = g_array_index(ticks, double, i);
            if (!ends_only || i == 0 || i == ticks->len - 1)
                place_label(line, taken, column_of(chart, value), STYLE_FAINT, tick_text(figure->x_unit, value).s);
        }
        for (int eighths = 4; ends_only && eighths < 7; eighths++)
            if (place_label(line, taken, line.x + line.width * eighths / 8, STYLE_FAINT, figure->x_label))
                break;
    }
}

static void draw_guides(const Chart *chart)
{
    const Figure *figure = chart->figure;
    Rect plot = chart->plot;
    for (int i = 0; i < 2; i++)
        if (!isnan(figure->y_marks[i]))
            draw_fill((Rect){plot.x, row_of(chart, figure->y_marks[i]), plot.width, 1}, STYLE_FAINT, "┄");
    if (figure->y_marks[0] == -figure->y_marks[1] && figure->y_unit != UNIT_CORRELATION)
        draw_fill((Rect){plot.x, row_of(chart, 0), plot.width, 1}, STYLE_FAINT, "─");
    if (!isnan(figure->x_mark))
        draw_fill((Rect){column_of(chart, figure->x_mark), plot.y, 1, plot.height}, STYLE_WARNING, "┆");
}

/* A histogram's points are the middles of its bins, and its axis runs to their edges. */
static double widen_for_bins(Chart *chart)
{
    guint bins = 0;
    FOR_EACH (Trace, trace, chart->figure->traces)
        bins += trace->points->len;
    double width = (chart->axes.x_high - chart->axes.x_low) / MAX(bins - 1.0, 1.0);
    chart->axes.x_low = MAX(chart->axes.x_low - width / 2, 0);
    chart->axes.x_high += width / 2;
    return width;
}

void chart_draw(Rect area, const Figure *figure, int *first)
{
    if (figure_is_empty(figure) || area.width < 16 || area.height < 2) {
        draw_notice(area, figure_is_empty(figure) ? "Nothing to draw here yet." : "");
        return;
    }
    if (figure->style == FIGURE_BARS) {
        chart_draw_bars(area, figure, first ? first : &(int){0});
        return;
    }
    Chart chart = {figure, figure_axes(figure), area};
    if (figure->x_unit == UNIT_COUNT && chart.axes.x_low == 1) /* counted things, whose axis reads better from 0 */
        chart.axes.x_low = 0;
    double bin_width = figure->style == FIGURE_COLUMNS ? widen_for_bins(&chart) : 0;
    int legend_lines = MAX(draw_legend((Rect){area.x, area.y, area.width, 0}, &chart), figure->traces->len > 1);
    draw_legend(cut_bottom(&chart.plot, MIN(legend_lines, area.height * 2 / 5)), &chart);
    Rect x_axis = cut_bottom(&chart.plot, *figure->x_label && area.height >= 4);
    draw_y_axis(&chart);
    if (chart.plot.width < 2)
        return;
    draw_x_axis(&chart, x_axis);
    draw_guides(&chart);
    g_autofree int *heights = g_new0(int, chart.plot.width);
    for (int faint = 1; faint >= 0; faint--) {
        FOR_EACH (Trace, trace, figure->traces) {
            if (trace->faint != faint)
                continue;
            if (figure->style == FIGURE_COLUMNS)
                draw_columns(&chart, trace, bin_width, heights);
            else
                (figure->style == FIGURE_LINES ? draw_curve : draw_points)(&chart, trace);
        }
    }
    FOR_EACH (Trace, trace, figure->traces)
        if (figure->style == FIGURE_LINES)
            number_curve(&chart, trace);
}
