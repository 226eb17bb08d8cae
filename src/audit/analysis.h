/* One series seen through one metric, phase and rule: its exceedance rate, planning numbers and label. */
#pragma once

#include "model/metric.h"
#include "stats/exceedance.h"
#include "stats/pairing.h"
#include "stats/summary.h"

typedef struct {
    Metric metric;
    int phase;
    Rule rule;
} Lens;

#define LENS_DEFAULT ((Lens){METRIC_AUTO, PHASE_CONFIGURED, {RULE_AUTO, 0}})

/* The window estimates. It holds copies, so it stays valid while the series grows. */
typedef struct {
    const Series *series;
    Lens lens; /* with its metric and rule settled */
    Ragged *eligible;
    Ragged *pieces; /* that stand in for blocks where there is one block; else NULL */
    Ragged *windows;
    double *executions; /* a key for each block of `windows` */
} Estimates;

Estimates *estimates_new(const Series *series, Lens lens);
void estimates_free(Estimates *estimates);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Estimates, estimates_free)

/* The exact rate at each threshold; FALSE if the pairing has no pairs, or no exact rate. */
gboolean estimates_exact(const Estimates *estimates, Pairing pairing, const double *thresholds, size_t count,
                         double *rates);

/* The D of DRAWS pairs, from a stream that depends only on SEED and the cell; NULL if there are no pairs.
 * FIRST, if not NULL, gets the first pair of a pairing of blocks. */
double *estimates_draw(const Estimates *estimates, Pairing pairing, size_t draws, int seed, Draw *first);

/* The exact rate, or for the random split the method's Monte Carlo estimate; NaN if there are no pairs. */
double estimates_rate(const Estimates *estimates, Pairing pairing, double threshold);

typedef struct {
    Estimates *estimates;
    Pool *pool;
    Summary summary;
    size_t blocks; /* eligible; 1 where pieces stand in */
    double block_cv, n_obs, mdd, noise_floor;
    double span; /* seconds that its blocks have sampled, or NaN */
} Analysis;

Analysis *analysis_new(const Series *series, Lens lens);
void analysis_free(Analysis *analysis);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Analysis, analysis_free)

/* From weakest to strongest. */
typedef enum { SUPPORT_CAUTIOUS, SUPPORT_INSUFFICIENT, SUPPORT_CONDITIONAL, SUPPORT_STRONG } Support;

extern const char *const support_names[];

typedef enum {
    MISS_RATE = 1 << 0,
    MISS_BLOCKS = 1 << 1,
    MISS_OBSERVATIONS = 1 << 2,
    MISS_CLOCK = 1 << 3,
    MISS_LASTING = 1 << 4, /* it fails at the stricter threshold, which allows for changes in the machine */
} Miss;

typedef struct {
    double threshold, rate, se, n_req, blocks_req;
    double stricter, stricter_rate; /* a smaller threshold, and the rate there; NaN if its dates are not known */
    Support support;
    unsigned missed; /* the tests for `strong` that it fails */
} Verdict;

Verdict analysis_verdict(const Analysis *analysis, double threshold);

/* Whether the record's shortness counts against it, and its rate does not already. */
static inline gboolean verdict_may_not_last(const Verdict *verdict)
{
    return (verdict->missed & MISS_LASTING) && !(verdict->missed & MISS_RATE);
}

/* The observations a side that detect THRESHOLD at a CV, by the method's alpha and power; and the reverse. */
double analysis_required(double cv, double threshold);
double analysis_detectable(double cv, double observations);

/* Whether most runs of an energy series floor at zero. */
gboolean analysis_at_idle(Metric metric, const Summary *summary);

/* "HIGH", "MEDIUM" or "LOW". */
const char *analysis_confidence(Metric metric, const Summary *summary);
