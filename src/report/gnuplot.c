/* gnuplot never sees a name: it lays out stand-ins of the same width, which are replaced in the SVG that it returns.
 * So no name can reach its interpreter, or pass through it into the page as markup. */
#include "report/gnuplot.h"

#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/each.h"
#include "base/error.h"
#include "base/text.h"

enum { MOST_POINTS = 1500, MOST_CATEGORIES = 30, MOST_TRACES = 12, LONGEST_NAME = 36, TICKS = 7 };

static const char *const colours[] = {"#1f6fb4", "#d9731a", "#2a9457", "#b83a6b", "#7654b0", "#7a6a3a", "#1a9aa8"};

typedef struct {
    GString *script;
    GPtrArray *names;
} Plot;

static void add_name(Plot *plot, const char *name)
{
    char *shown = text_fit(name, LONGEST_NAME);
    size_t start = plot->script->len;
    g_string_append_printf(plot->script, "'Q%uq", plot->names->len);
    while ((int)(plot->script->len - start) <= text_width(shown))
        g_string_append_c(plot->script, 'x');
    g_string_append_c(plot->script, '\'');
    g_ptr_array_add(plot->names, shown);
}

/* Ticks at round numbers, labelled in the quantity's own unit. */
static void add_ticks(Plot *plot, char axis, Unit unit, double low, double high, gboolean logarithmic)
{
    g_autoptr(GArray) ticks = figure_ticks(low, high, TICKS, unit, logarithmic);
    g_string_append_printf(plot->script, "set %ctics nomirror scale 0.5 (", axis);
    for (guint i = 0; i < ticks->len; i++) {
        double value = g_array_index(ticks, double, i);
        g_string_append(plot->script, i ? ", " : "");
        add_name(plot, unit == UNIT_SHARE && value < 10 ? format_percent(value).s : format_value(unit, value).s);
        g_string_append_printf(plot->script, " %.12e", value);
    }
    g_string_append(plot->script, ")\n");
}

static void add_guide(Plot *plot, gboolean upright, double at)
{
    if (!isnan(at))
        g_string_append_printf(
            plot->script,
            upright
                ? "set arrow from first %.12e, graph 0 to first %.12e, graph 1 nohead front dt 2 lc rgb '#777777'\n"
                : "set arrow from graph 0, first %.12e to graph 1, first %.12e nohead front dt 2 lc rgb '#777777'\n",
            at, at);
}

static guint bar_rows(const Figure *figure)
{
    return MIN(figure->categories->len, MOST_CATEGORIES);
}

static void add_bar_axes(Plot *plot, const Figure *figure, const Axes *axes)
{
    g_string_append_printf(
        plot->script,
        "set xrange [%.12e:%.12e]\nset yrange [%u.5:-0.5]\nset grid xtics lc rgb '#dddddd'\nset ytics scale 0 (",
        axes->y_low, axes->y_high + (axes->y_high - axes->y_low) / 8, bar_rows(figure) - 1);
    for (guint i = 0; i < bar_rows(figure); i++) {
        g_string_append(plot->script, i ? ", " : "");
        add_name(plot, figure->categories->pdata[i]);
        g_string_append_printf(plot->script, " %u", i);
    }
    g_string_append(plot->script, ")\n");
    add_ticks(plot, 'x', figure->y_unit, axes->y_low, axes->y_high, FALSE);
    add_guide(plot, TRUE, figure->y_marks[0]);
}

static double bar_middle(Point point, guint index, guint traces)
{
    return point.x - 0.4 + (index + 0.5) * 0.8 / traces;
}

static void add_bar_values(Plot *plot, const Figure *figure, const Axes *axes, guint index, guint traces)
{
    const GArray *points = ((const Trace *)figure->traces->pdata[index])->points;
    for (guint i = 0; i < points->len; i++) {
        Point point = g_array_index(points, Point, i);
        if (point.x >= bar_rows(figure))
            continue;
        g_string_append(plot->script, "set label ");
        add_name(plot, format_value(figure->y_unit, point.y).s);
        g_string_append_printf(plot->script, " at %.12e, %g left offset 0.4, 0 front font ',10'\n",
                               CLAMP(point.y, 0, axes->y_high), bar_middle(point, index, traces));
    }
}

static void add_plane_axes(Plot *plot, const Figure *figure, const Axes *axes)
{
    double x_room = (axes->x_high - axes->x_low) / 50;
    double y_room = (axes->y_high - axes->y_low) / 30;
    g_string_append_printf(
        plot->script,
        "%sset xrange [%.12e:%.12e]\nset yrange [%.12e:%.12e]\nset grid ytics lc rgb '#dddddd'\nset xlabel ",
        axes->logarithmic ? "set logscale y\n" : "", axes->x_low - x_room, axes->x_high + x_room,
        axes->logarithmic ? axes->y_low / 1.2 : axes->y_low - (axes->y_low != 0 ? y_room : 0), axes->y_high + y_room);
    add_name(plot, figure->x_label);
    g_string_append_c(plot->script, '\n');
    add_ticks(plot, 'x', figure->x_unit, axes->x_low, axes->x_high, FALSE);
    add_ticks(plot, 'y', figure->y_unit, axes->y_low, axes->y_high, axes->logarithmic);
    add_guide(plot, TRUE, figure->x_mark);
    add_guide(plot, FALSE, figure->y_marks[0]);
    add_guide(plot, FALSE, figure->y_marks[1]);
}

static void add_points(Plot *plot, const Figure *figure, const Axes *axes, guint index, guint traces)
{
    const GArray *points = ((const Trace *)figure->traces->pdata[index])->points;
    for (guint i = 0; i < points->len; i += points->len / MOST_POINTS + 1) {
        Point point = g_array_index(points, Point, i);
        double y = CLAMP(point.y, axes->y_low, axes->y_high);
        if (figure->style == FIGURE_BARS)
            g_string_append_printf(plot->script, "%.12e %g %.12e %g\n", y / 2, bar_middle(point, index, traces),
                                   fabs(y) / 2, 0.36 / traces);
        else
            g_string_append_printf(plot->script, "%.12e %.12e\n", point.x, y);
    }
    g_string_append(plot->script, points->len ? "e\n" : "NaN NaN NaN NaN\ne\n");
}

static void add_figure(Plot *plot, const Figure *figure)
{
    static const char *const styles[] = {"lines lw 2", "points pt 7 ps 0.3", "boxes", "boxxyerror"};
    static const char *const sparse_styles[] = {"linespoints lw 2 pt 7 ps 0.5", "points pt 7 ps 0.6"};
    Axes axes = figure_axes(figure);
    guint traces = MIN(figure->traces->len, MOST_TRACES);
    guint height = figure->style == FIGURE_BARS ? 70 + bar_rows(figure) * (10 + 12 * traces) : 280;
    g_string_append_printf(
        plot->script,
        "reset\nset terminal svg size 760,%u dynamic noenhanced font 'sans-serif,12' background '#ffffff'\n"
        "set border 3 lc rgb '#777777'\nset style fill solid 0.85 noborder\nset boxwidth 0.9 relative\n"
        "set key %s\n",
        height, traces > 1 ? "outside right top Left reverse samplen 1.5" : "off");
    (figure->style == FIGURE_BARS ? add_bar_axes : add_plane_axes)(plot, figure, &axes);
    for (guint i = 0; i < traces && figure->style == FIGURE_BARS; i++)
        add_bar_values(plot, figure, &axes, i, traces);
    for (guint i = 0; i < traces; i++) {
        const Trace *trace = figure->traces->pdata[i];
        gboolean sparse =
            figure->style <= FIGURE_POINTS && trace->points->len < (figure->style == FIGURE_LINES ? 12 : 100);
        g_string_append_printf(plot->script, "%s '-' with %s lc rgb '%s' title ", i ? "," : "plot",
                               (sparse ? sparse_styles : styles)[figure->style],
                               trace->faint ? "#b0b0b0" : colours[i % G_N_ELEMENTS(colours)]);
        add_name(plot, trace->name);
    }
    g_string_append_c(plot->script, '\n');
    for (guint i = 0; i < traces; i++)
        add_points(plot, figure, &axes, i, traces);
    g_string_append(plot->script, "unset output\n");
}

static char *run_gnuplot(const GString *script, GError **error)
{
    g_autofree char *program = g_find_program_in_path("gnuplot");
    if (!program) {
        fail_run(error, "The figures need gnuplot; on Debian, install it with: sudo apt install gnuplot-nox");
        return NULL;
    }
    g_autofree char *path = NULL;
    int file = g_file_open_tmp("noisefloor-XXXXXX.gnuplot", &path, error);
    if (file < 0)
        return NULL;
    g_close(file, NULL);
    g_autofree char *output = NULL;
    int status = 0;
    gboolean drawn = g_file_set_contents_full(path, script->str, (gssize)script->len, 0, 0600, error) &&
                     g_spawn_sync(NULL, (char *[]){program, "--default-settings", path, NULL}, NULL,
                                  G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &output, NULL, &status, error) &&
                     g_spawn_check_wait_status(status, error);
    g_unlink(path);
    if (!drawn)
        g_prefix_error(error, "gnuplot could not draw the figures: ");
    return drawn ? g_steal_pointer(&output) : NULL;
}

static gboolean restore_name(const GMatchInfo *match, GString *svg, void *data)
{
    const GPtrArray *names = data;
    g_autofree char *number = g_match_info_fetch(match, 1);
    size_t index = strtoul(number, NULL, 10);
    g_autofree char *escaped = g_markup_escape_text(index < names->len ? names->pdata[index] : "", -1);
    g_string_append(svg, escaped);
    return FALSE;
}

GPtrArray *gnuplot_draw(const GPtrArray *figures, GError **error)
{
    g_autoptr(GString) script = g_string_new(NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    FOR_EACH (Figure, figure, figures)
        add_figure(&(Plot){script, names}, figure);
    g_autofree char *output = run_gnuplot(script, error);
    if (!output)
        return NULL;
    g_autoptr(GRegex) stand_in = g_regex_new("Q(\\d+)qx*", G_REGEX_RAW, 0, NULL);
    g_autoptr(GPtrArray) drawings = g_ptr_array_new_with_free_func(g_free);
    for (const char *start = output, *end; (start = strstr(start, "<svg")) && (end = strstr(start, "</svg>"));
         start = end) {
        g_autofree char *svg = g_strndup(start, end + strlen("</svg>") - start);
        g_ptr_array_add(drawings, g_regex_replace_eval(stand_in, svg, -1, 0, 0, restore_name, names, NULL));
    }
    if (drawings->len == figures->len)
        return g_steal_pointer(&drawings);
    fail_run(error, "gnuplot drew %u of %u figures.", drawings->len, figures->len);
    return NULL;
}
