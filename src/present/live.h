/* What the Live tab shows of a series while it is being measured. */
#pragma once

#include "model/facts.h"
#include "model/metric.h"
#include "report/figure.h"
#include "stats/ordering.h"
#include "stats/summary.h"

/* The block that started last. */
typedef struct {
    Figure *figure;              /* its attempts; the traces are LiveTrace */
    GArray *loads, *running_cvs; /* of double */
    guint accepted;
    Summary summary; /* of its eligible observations */
    const char *confidence;
    Ordering ordering;
    Attempt last; /* with all values NaN if there is none yet */
} LiveBlock;

typedef enum { LIVE_KEPT, LIVE_WARMUP, LIVE_DEFERRED, LIVE_LOST } LiveTrace;

/* LOAD is the column that the gate goes by. */
LiveBlock *live_block(const Series *series, Metric metric, Column load);
void live_block_free(LiveBlock *block);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LiveBlock, live_block_free)

/* All its finished blocks. */
typedef struct {
    guint blocks;
    Summary summary;
    double lag1;     /* the median over its blocks */
    GArray *medians; /* of double, for each block */
    Facts facts;
} LiveRow;

LiveRow *live_row(const Series *series, Metric metric);
void live_row_free(LiveRow *row);

/* Attempts by status over a whole study, with those of running blocks; returns their total. */
double live_attempts(const Study *study, double counts[STATUS_COUNT]);
