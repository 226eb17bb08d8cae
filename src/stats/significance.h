/* Tests between two independent samples, for results that were not measured in pairs. */
#pragma once

#include <glib.h>

typedef struct {
    const double *values;
    size_t count;
} Sample;

/* Of the second's mean less the first's. */
typedef struct {
    double estimate, low, high, p;
} MeanDifference;

/* Welch's. A sample of one borrows the other's spread, and no spread is taken to be under LEAST_SD. Values that follow
 * one another closely in their order count for fewer. */
MeanDifference welch_test(Sample first, Sample second, double least_sd, double alpha);

typedef struct {
    double p;           /* two-sided, by the normal approximation with ties */
    gboolean separated; /* all of one sample lie beyond all of the other */
} RankTest;

RankTest mann_whitney_test(Sample first, Sample second);

/* Benjamini and Hochberg's: the greatest of the P values that passes at this false discovery RATE, or 0. */
double discovery_threshold(const double *p, size_t count, double rate);

/* 1.4826 times the median distance from CENTRE, which for normal values is their SD. */
double robust_sd(const double *values, size_t count, double centre);
