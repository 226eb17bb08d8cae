/* What a paired comparison of a workload could resolve, going by how its neighbouring runs differ. */
#pragma once

#include "model/study.h"

typedef struct {
    double usual;   /* the median of |ln(B/A)| */
    double wide;    /* its upper quartile */
    double scatter; /* the standard deviation of B - A, over the mean; rare slow runs move it */
    double seconds; /* that a round of two takes; NaN if there were too few pairs, or the input does not tell */
} PairNoise;

/* SERIES are all of the one workload. */
PairNoise pair_noise_of(const GPtrArray *series);

/* The same for the two SIDES of a duet, in CPU time. */
PairNoise pair_noise_of_duet(const Series *const sides[2]);

/* The least difference that the sequential design would find nine times in ten within SECONDS; or NaN. */
double pair_noise_resolves(PairNoise noise, double seconds);

/* The reverse. NaN if it would take over a day. */
double pair_noise_seconds(PairNoise noise, double difference);
