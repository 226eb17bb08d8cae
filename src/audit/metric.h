/* What is audited, and which observations a phase keeps. */
#pragma once

#include "base/units.h"
#include "record/study.h"
#include "stats/ragged.h"

typedef enum {
    METRIC_AUTO, /* wall time, or else what the series has */
    METRIC_WALL,
    METRIC_CPU,
    METRIC_RATE, /* the workload's own: one of the next three, or operations a second */
    METRIC_GFLOPS,
    METRIC_BANDWIDTH,
    METRIC_THROUGHPUT,
    METRIC_ENERGY,
    METRIC_ENERGY_RAW,
    METRIC_WATTS,
    METRIC_MEMORY,
    METRIC_COUNT
} Metric;

extern const char *const metric_names[];

/* A phase is the number of observations skipped in each block, or this for the condition's own warm-up. */
enum { PHASE_CONFIGURED = -1 };

/* Never METRIC_AUTO. */
Metric metric_resolve(Metric metric, const Series *series);

gboolean metric_available(Metric metric, const Series *series);
gboolean metric_is_rate(Metric metric);
Unit metric_unit(Metric metric, const Series *series);

/* "wall time". */
const char *metric_phrase(Metric metric);

/* A resolved metric of one observation whose column holds RECORDED. */
double metric_value(Metric metric, const Series *series, double recorded);
Column metric_column(Metric metric);

/* The eligible values of each block that has any. Origins index the series' blocks. */
Ragged *metric_values(const Series *series, Metric metric, int phase);

int phase_skip(int phase, const Series *series);

/* "configured", "full", "skip-5". */
Short phase_name(int phase);

/* "warm-up excluded"; with a series, how many that is. */
Short phase_phrase(int phase, const Series *series);
