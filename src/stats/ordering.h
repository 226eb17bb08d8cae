/* Screens for dependence on order, and rank correlation. What is undefined is NaN. */
#pragma once

#include <glib.h>

typedef struct {
    double lag1, lag1_band;
    double kendall, p; /* tau-b against order, and its tie-corrected normal p */
    gboolean screened, lag1_flagged, trend_flagged;
} Ordering;

/* Screens VALUES if there are LEAST or more and they are not all equal. */
Ordering ordering_of(const double *values, size_t count, size_t least, double alpha);

double ordering_spearman(const double *a, const double *b, size_t count);
