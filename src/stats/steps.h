/* Lasting changes in values that are in time order; see noisefloor-method(7). */
#pragma once

#include <glib.h>

typedef struct {
    size_t start, end; /* of its values */
    double median;
    double drift; /* from its first value to its last, if a line fits it better than any step; or 0 */
} Level;

/* The levels in order: one, if there is no step. Neighbours differ by more than MARGIN. */
GArray *steps_find_levels(const double *values, size_t count, double margin);

/* How much nearer the values lie, in all, to two levels that meet AT than to a sloping line. */
double steps_advantage(const double *values, size_t count, size_t at);

/* Each value's distance from its level. The caller frees them. */
double *steps_residuals(const double *values, const GArray *levels);
