/* The exact A/A exceedance rate: how often estimates from two distinct blocks differ by more than a threshold. */
#pragma once

#include "stats/ragged.h"

/* D, the difference relative to the mean size; 0 if both are 0. */
double exceedance_difference(double a, double b);

/* Equality does not exceed, even after rounding. */
gboolean exceedance_exceeds(double difference, double threshold);

/* Non-negative window estimates, sorted once so that each threshold costs one pass. */
typedef struct Pool Pool;

/* Pools COUNT blocks of WINDOWS: those that BLOCKS lists, or the first ones if it is NULL. */
Pool *pool_new(const Ragged *windows, const size_t *blocks, size_t count);
void pool_free(Pool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pool, pool_free)

/* NaN with fewer than two blocks. */
double pool_rate(const Pool *pool, double threshold);
void pool_rates(const Pool *pool, const double *thresholds, size_t count, double *rates);

/* The rate's delete-one-block jackknife standard error; NaN with fewer than three blocks. */
double pool_standard_error(const Pool *pool, double threshold);

/* The least threshold whose rate is at most RATE, to 1e-5. */
double pool_noise_floor(const Pool *pool, double rate);
