/* A comparison's blocks, called rounds here, in each of which every variant ran once. */
#pragma once

#include "record/record.h"

typedef struct {
    const Block *block; /* its session is the position in the round */
    double value;       /* NaN if it failed, or an input changed */
} Run;

typedef struct {
    guint variants, count;
    const Series **series; /* of each variant */
    Run *runs;             /* round by round, each in the order of the variants */
} Rounds;

/* The whole rounds of the group that starts at scenario FIRST. One that two passes share is not whole. */
Rounds *rounds_of_record(const Record *record, guint first);

/* The same from a paired CSV file. A round that lacks a variant, or has one twice, is an error. */
Rounds *rounds_of_series(const Series *const *series, guint variants, Column column, GError **error);

void rounds_free(Rounds *rounds);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rounds, rounds_free)

static inline const Run *rounds_run(const Rounds *rounds, guint round, guint variant)
{
    return &rounds->runs[round * rounds->variants + variant];
}

Column compare_metric_column(CompareMetric metric);

/* Whether a run that ended so makes a comparison of this design void. */
gboolean outcome_voids(Outcome outcome, Design design);

/* Why the record is of a void comparison, which has no verdict and is never resumed; or NULL. */
char *rounds_void_reason(const Record *record);

/* How long the rounds took, from the first one's start to the last one's end in each pass. */
double rounds_seconds(const Rounds *rounds);
