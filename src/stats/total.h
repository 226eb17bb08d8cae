/* The ratio of two variants' total times, which rare slow runs move although a median ignores them. */
#pragma once

#include <glib.h>

/* The sums of A, B, A², AB and B², in units of the first A that is not zero. */
typedef struct {
    double unit;
    double a, b, aa, ab, bb;
} Totals;

/* B/A - 1. An interval that is still unbounded reaches to -1 or to infinity. */
typedef struct {
    double change, low, high;
} TotalChange;

void totals_add(Totals *totals, double a, double b);

/* The interval holds at every count at once if B - r·A is symmetric, however heavy its tails. */
TotalChange totals_change(const Totals *totals, double alpha);
