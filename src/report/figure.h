/* A chart as data, drawn by the console and by gnuplot alike. */
#pragma once

#include <math.h>

#include "base/units.h"

typedef enum {
    FIGURE_LINES,
    FIGURE_POINTS,
    FIGURE_COLUMNS, /* a histogram: x is the middle of each bin */
    FIGURE_BARS,    /* sideways: x is a category's position */
} FigureStyle;

typedef struct {
    double x, y;
} Point;

typedef struct {
    char *name;
    GArray *points;
    gboolean faint; /* it is there for context */
    gboolean ticks; /* its points have no height, and lie along the x axis */
} Trace;

typedef struct {
    FigureStyle style;
    char *title, *caption;
    char *subject;       /* the one series that it is about, or NULL */
    const char *x_label; /* static */
    Unit x_unit, y_unit;
    GPtrArray *traces, *categories;
    double x_mark, y_marks[2]; /* guide lines, or NaN */
    double x_most;             /* that the axis reaches at least; or NaN */
    double y_least, y_most;    /* the axis, where it is not to follow the data; or NaN */
    gboolean from_zero;
} Figure;

/* Values beyond the y axis are drawn at its edge, and marked. */
typedef struct {
    double x_low, x_high, y_low, y_high;
    gboolean logarithmic;
    guint beyond;
    gboolean has_values; /* without any, the y axis means nothing */
} Axes;

Figure *figure_new(FigureStyle style, const char *format, ...) G_GNUC_PRINTF(2, 3);
void figure_free(Figure *figure);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Figure, figure_free)

void figure_caption(Figure *figure, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Finds or adds. */
Trace *figure_trace(Figure *figure, const char *name);

/* A point that is not finite is left out. */
void trace_add(Trace *trace, double x, double y);

void figure_bar(Figure *figure, const char *category, const char *trace, double value);

gboolean figure_is_empty(const Figure *figure);

/* Axes on which one huge value does not flatten the rest. */
Axes figure_axes(const Figure *figure);

/* Round numbers from LOW to HIGH, as doubles: at most MOST, and with zero if it lies between them. */
GArray *figure_ticks(double low, double high, int most, Unit unit, gboolean logarithmic);

/* Adds COUNT values as a histogram of BINS from LOW to HIGH; values past HIGH go in the last. Bins from SPLIT up go in
 * a second trace, if it has a name. */
void figure_histogram(Figure *figure, const double *values, size_t count, double low, double high, guint bins,
                      const char *const names[2], double split);

/* The range of VALUES without those that lie far from the rest. */
void figure_usual_range(const double *values, size_t count, double *low, double *high);
