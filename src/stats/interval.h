/* Distribution-free intervals for the median of paired differences. */
#pragma once

#include <glib.h>

/* [d(k), d(n + 1 - k)] around the median. With k = 0 there is no interval, and the ends are NaN. */
typedef struct {
    size_t n, k;
    double median, low, high, coverage;
} Interval;

Interval interval_of_sorted(const double *sorted, size_t count, size_t k, double coverage);

/* The sign interval: valid at one count, chosen beforehand. */
Interval interval_fixed(const double *differences, size_t count, double alpha);

/* The k of the mixture martingale, whose interval holds at every count at once. */
size_t interval_sequential_rank(size_t count, double alpha);

/* The Hodges-Lehmann estimate with its Wilcoxon interval. It assumes symmetry, and is NaN past 2,000 differences. */
Interval interval_hodges_lehmann(const double *differences, size_t count, double alpha);
