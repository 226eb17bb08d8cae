/* What is audited or compared, and which observations a phase keeps. */
#pragma once

#include "base/units.h"
#include "model/study.h"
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
    METRIC_ALLOCATIONS,
    METRIC_ALLOCATED_BYTES,
    METRIC_COUNT
} Metric;

typedef struct {
    const char *name;   /* as it is typed */
    const char *phrase; /* "wall time" */
    Column column;
    Unit unit;
    gboolean is_rate;        /* work divided by the column, so that more is better */
    const char *less, *more; /* how a verdict words less and more of it; NULL if it cannot be compared */
} MetricInfo;

extern const MetricInfo metric_table[METRIC_COUNT];

/* The names of all metrics, or of the COMPARABLE ones. */
GStrv metric_names(gboolean comparable);

/* METRIC_AUTO, with an error, if NAME is not among those. */
Metric metric_find(const char *name, gboolean comparable, GError **error);

/* A phase is the number of observations skipped in each block, or this for the condition's own warm-up. */
enum { PHASE_CONFIGURED = -1 };

/* Never METRIC_AUTO. */
Metric metric_resolve(Metric metric, const Series *series);

gboolean metric_available(Metric metric, const Series *series);
Unit metric_unit(Metric metric, const Series *series);

/* What a rate divides by the wall time in nanoseconds; 0 if that WORK is not declared. */
double metric_numerator(Metric metric, Work work);

/* A resolved metric of one observation whose column holds RECORDED. */
double metric_value(Metric metric, const Series *series, double recorded);

/* The eligible values of each block that has any. Origins index the series' blocks. */
Ragged *metric_values(const Series *series, Metric metric, int phase);

int phase_skip(int phase, const Series *series);

/* "configured", "full", "skip-5". */
ShortText phase_name(int phase);

/* "warm-up excluded"; with a series, how many that is. */
ShortText phase_phrase(int phase, const Series *series);
