#include "report/figure.h"

#include "base/doubles.h"
#include "base/each.h"
#include "base/text.h"
#include "stats/summary.h"

static const double LOGARITHMIC_SPAN = 30;
static const double LONGEST_BAR = 8; /* times the median one */

static void trace_free(Trace *trace)
{
    g_array_unref(trace->points);
    g_free(trace->name);
    g_free(trace);
}

static char *clean_printf(const char *format, va_list arguments) G_GNUC_PRINTF(1, 0);

static char *clean_printf(const char *format, va_list arguments)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    return text_clean(text);
}

Figure *figure_new(FigureStyle style, const char *format, ...)
{
    Figure *figure = g_new(Figure, 1);
    *figure = (Figure){style,         .x_label = "",         .x_unit = UNIT_COUNT, .x_mark = NAN,
                       .x_most = NAN, .y_marks = {NAN, NAN}, .y_least = NAN,       .y_most = NAN};
    figure->traces = g_ptr_array_new_with_free_func((GDestroyNotify)trace_free);
    figure->categories = g_ptr_array_new_with_free_func(g_free);
    va_list arguments;
    va_start(arguments, format);
    figure->title = clean_printf(format, arguments);
    va_end(arguments);
    return figure;
}

void figure_free(Figure *figure)
{
    if (!figure)
        return;
    g_ptr_array_unref(figure->traces);
    g_ptr_array_unref(figure->categories);
    g_free(figure->title);
    g_free(figure->caption);
    g_free(figure->subject);
    g_free(figure);
}

void figure_caption(Figure *figure, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_take(&figure->caption, clean_printf(format, arguments));
    va_end(arguments);
}

Trace *figure_trace(Figure *figure, const char *name)
{
    FOR_EACH (Trace, trace, figure->traces)
        if (g_str_equal(trace->name, name))
            return trace;
    Trace *trace = g_new(Trace, 1);
    *trace = (Trace){g_strdup(name), g_array_new(FALSE, FALSE, sizeof(Point)), FALSE, FALSE};
    g_ptr_array_add(figure->traces, trace);
    return trace;
}

static guint figure_category(Figure *figure, const char *name)
{
    guint index = figure->categories->len;
    if (!g_ptr_array_find_with_equal_func(figure->categories, name, g_str_equal, &index))
        g_ptr_array_add(figure->categories, g_strdup(name));
    return index;
}

void trace_add(Trace *trace, double x, double y)
{
    if (isfinite(x) && isfinite(y))
        g_array_append_vals(trace->points, &(Point){x, y}, 1);
}

void figure_bar(Figure *figure, const char *category, const char *trace, double value)
{
    if (isfinite(value))
        trace_add(figure_trace(figure, trace), figure_category(figure, category), value);
}

gboolean figure_is_empty(const Figure *figure)
{
    FOR_EACH (Trace, trace, figure->traces)
        if (trace->points->len)
            return FALSE;
    return TRUE;
}

void figure_usual_range(const double *values, size_t count, double *low, double *high)
{
    double first = summary_quantile(values, count, 0.25);
    double third = summary_quantile(values, count, 0.75);
    double reach = MAX(6 * (third - first), fabs(first + third) / 4);
    *low = INFINITY;
    *high = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        if (values[i] >= first - reach && values[i] <= third + reach) {
            *low = MIN(*low, values[i]);
            *high = MAX(*high, values[i]);
        }
    }
}

static void fit_y(const Figure *figure, const GArray *ys, Axes *axes)
{
    const double *values = doubles_of(ys);
    Summary summary = summary_of(values, ys->len);
    axes->y_low = summary.min;
    axes->y_high = summary.max;
    if (figure->style == FIGURE_POINTS)
        figure_usual_range(values, ys->len, &axes->y_low, &axes->y_high);
    else if (figure->style == FIGURE_BARS && figure->traces->len > 1 && summary.median > 0)
        axes->y_high = MIN(summary.max, LONGEST_BAR * summary.median);
    axes->logarithmic = figure->style == FIGURE_LINES && isnan(figure->y_most) && summary.min > 0 &&
                        summary.max > LOGARITHMIC_SPAN * summary.min;
    for (int i = 0; i < 2 && !axes->logarithmic; i++) {
        axes->y_low = fmin(axes->y_low, figure->y_marks[i]);
        axes->y_high = fmax(axes->y_high, figure->y_marks[i]);
    }
    if (!axes->logarithmic && (figure->from_zero || figure->style >= FIGURE_COLUMNS))
        axes->y_low = MIN(axes->y_low, 0);
    axes->y_low = isnan(figure->y_least) ? axes->y_low : figure->y_least;
    axes->y_high = isnan(figure->y_most) ? axes->y_high : figure->y_most;
    if (!(axes->y_high > axes->y_low)) {
        double room = axes->y_low != 0 ? fabs(axes->y_low) / 20 : 1;
        axes->y_high = axes->y_low + room;
        axes->y_low -= axes->y_low != 0 ? room : 0;
    }
    for (guint i = 0; i < ys->len; i++)
        axes->beyond += values[i] > axes->y_high || values[i] < axes->y_low;
}

Axes figure_axes(const Figure *figure)
{
    Axes axes = {figure->x_mark, fmax(figure->x_mark, figure->x_most), 0, 1, .has_values = FALSE};
    g_autoptr(GArray) ys = doubles_new();
    FOR_EACH (Trace, trace, figure->traces) {
        for (guint i = 0; i < trace->points->len; i++) {
            const Point *point = &g_array_index(trace->points, Point, i);
            axes.x_low = fmin(axes.x_low, point->x);
            axes.x_high = fmax(axes.x_high, point->x);
            if (!trace->ticks)
                g_array_append_val(ys, point->y);
        }
    }
    axes.has_values = ys->len > 0;
    if (axes.has_values)
        fit_y(figure, ys, &axes);
    if (!(axes.x_high > axes.x_low)) {
        axes.x_low = isnan(axes.x_low) ? 0 : axes.x_low;
        axes.x_high = axes.x_low + MAX(1, fabs(axes.x_low) / 100);
    }
    return axes;
}

/* The first of 1, 2, 5, 10, 20 and so on, times any power of ten, that fits MOST ticks between LOW and HIGH. */
static double round_step(double low, double high, int most, Unit unit)
{
    static const double factors[] = {2, 2.5, 2};
    double step = fmax(pow(10, floor(log10((high - low) / most)) - 1), unit == UNIT_COUNT);
    for (int i = 0; floor(high / step + 1e-9) - ceil(low / step - 1e-9) >= most; i++)
        step *= factors[i % 3];
    return step;
}

GArray *figure_ticks(double low, double high, int most, Unit unit, gboolean logarithmic)
{
    GArray *ticks = doubles_new();
    if (logarithmic) {
        low = log10(low);
        high = log10(high);
    }
    double step = round_step(low, high, most, logarithmic ? UNIT_COUNT : unit);
    double first = ceil(low / step - 1e-9);
    for (int i = 0; i < most && first + i <= high / step + 1e-9; i++) {
        double value = (first + i) * step + 0.0;
        g_array_append_vals(ticks, &(double){logarithmic ? pow(10, value) : value}, 1);
    }
    return ticks;
}

void figure_histogram(Figure *figure, const double *values, size_t count, double low, double high, guint bins,
                      const char *const names[2], double split)
{
    double width = high > low ? (high - low) / bins : MAX(fabs(low) / 100, 1e-9);
    g_autofree guint *counts = g_new0(guint, bins);
    for (size_t i = 0; i < count; i++)
        counts[(guint)CLAMP(ceil((values[i] - low) / width - 1e-9) - 1, 0, bins - 1)]++;
    for (guint bin = 0; bin < bins; bin++) {
        double middle = low + (bin + 0.5) * width;
        trace_add(figure_trace(figure, names[names[1] && middle > split]), middle, counts[bin]);
    }
}
