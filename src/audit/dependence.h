/* The descriptive screens: dependence on order within blocks, and association with covariates. */
#pragma once

#include "model/metric.h"
#include "stats/ordering.h"

/* By the method's least count and alpha. */
Ordering screen_values(const double *values, size_t count);

typedef struct {
    size_t screened;
    double lag1_share, trend_share; /* flagged, of the blocks screened */
} Screens;

Screens screen_blocks(const Ragged *eligible);

/* Spearman's rho of the metric with a covariate, over the *COUNT eligible observations that have both. */
double screen_covariate(const Series *series, Metric metric, int phase, Column covariate, size_t *count);
