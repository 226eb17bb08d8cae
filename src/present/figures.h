/* The figures of the Explore tab and the report. */
#pragma once

#include "audit/query.h"
#include "report/figure.h"

/* What a figure is drawn from. Those of the whole study ignore `series`. */
typedef struct {
    const Study *study;
    const GPtrArray *all;
    const Series *series;
    Lens lens;
    double threshold;
} Subject;

typedef struct {
    const char *name;
    Figure *(*draw)(const Subject *subject);
    gboolean of_one_series;
} FigureKind;

/* Each list ends with a NULL name. */
extern const FigureKind study_figures[], series_figures[];

/* The exact rate against the threshold, from 0 to beyond both THRESHOLD and the noise floor. */
Figure *figure_exceedance(const Analysis *analysis, double threshold);

Figure *figure_pairings(const Subject *subject);
Figure *figure_block_medians(const Subject *subject);
