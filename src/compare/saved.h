/* What `diff` and `history` share: the metrics of a saved benchmark, and the verdicts on results recorded apart. */
#pragma once

#include "model/metric.h"
#include "stats/sequential.h"

typedef enum {
    FINDING_SLOWER,
    FINDING_FASTER,
    FINDING_SUSPECT,
    FINDING_DRIFT,
    FINDING_UNCHANGED,
    FINDING_ADDED,
    FINDING_REMOVED,
    FINDING_COUNT
} Finding;

extern const char *const finding_names[];

typedef struct {
    double margin;
    Metric metric;     /* METRIC_AUTO for all that each benchmark has */
    gboolean required; /* that nothing is slower */
} SavedRule;

#define SAVED_RULE_DEFAULT ((SavedRule){0.01, METRIC_AUTO, FALSE})

/* One metric of one benchmark. It is judged by its cost, which for a rate is the time for a unit of work. */
typedef struct {
    Metric metric;
    Unit unit;
    double work;       /* that a rate divides by the time */
    gboolean is_count; /* and so may be 0 */
    gboolean mirrors;  /* it is a rate beside the time that it comes from */
} Measure;

enum { MOST_MEASURES = 6 };

/* Fills MEASURES with those that the series has, the main one first, and returns how many. */
guint measures_of(const Series *series, Metric wanted, Measure measures[MOST_MEASURES]);

/* The costs of each block. A time of 0 is left out. */
Ragged *measure_costs(const Measure *measure, const Series *series);

/* The median of each block of COSTS, as doubles. */
GArray *measure_block_medians(const Ragged *costs);

/* Costs are compared by their logarithms. */
double measure_log(const Measure *measure, double cost);

/* A cost, or a ratio of costs, as people know the metric. */
double measure_value(const Measure *measure, double cost);
double measure_ratio(const Measure *measure, double log_ratio);

/* As in CSV. */
const char *measure_name(const Measure *measure);

/* Whether it has attempts, but no time. */
gboolean series_only_failed(const Series *series);
