/* What changed between two sets of saved results; see noisefloor-method(7). */
#pragma once

#include "compare/saved.h"

/* What a verdict rests on. */
typedef enum { BASIS_NONE, BASIS_BLOCKS, BASIS_SUITE, BASIS_RUN, BASIS_EXACT, BASIS_COUNT } Basis;

extern const char *const basis_names[];

/* One metric of one benchmark. */
typedef struct {
    const Series *series[SIDE_COUNT]; /* one is NULL if it was added or removed */
    Measure measures[SIDE_COUNT];
    double costs[SIDE_COUNT];
    size_t blocks[SIDE_COUNT];
    double change, low, high; /* of the cost's logarithm */
    double p;
    gboolean separated;
    gboolean is_main; /* its benchmark's first metric */
    gboolean mirrors; /* it says no more than the row of its time */
    Basis basis;
    Finding finding;
} DiffRow;

typedef struct {
    SavedRule rule;
    GPtrArray *rows;                  /* by their findings, and then the largest change first */
    guint benchmarks;                 /* that both sides have */
    double geometric_mean;            /* of their main metrics, as a change in the cost's logarithm */
    double suite_shift;               /* the same for their median, if most have moved alike; or 0 */
    const char *machines[SIDE_COUNT]; /* NULL unless they differ */
    GPtrArray *failed;                /* the new side's series that have only failures */
    gboolean same_samples;
} Diff;

/* The studies must outlive it. */
Diff *diff_new(const Study *old, const Study *new, SavedRule rule, GError **error);
void diff_free(Diff *diff);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Diff, diff_free)

/* Of "not slower". */
Proof diff_proof(const Diff *diff);

/* Private to diff.c: gives each row that both sides have its finding. */
void diff_judge(Diff *diff);
void diff_row_measure(DiffRow *row);
