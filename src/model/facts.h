/* What a series' record says of itself: its coverage, its outputs and its time span. */
#pragma once

#include "base/units.h"
#include "model/study.h"

typedef struct {
    double attempts[STATUS_COUNT], total; /* in the blocks that count */
    double deferred_share;
    guint uncounted_blocks, uncounted_rows, cut_rows;
    guint short_blocks;
    const char *short_reason; /* the first */
    guint hashes;             /* distinct; 0 if none was taken */
    guint hashed;             /* how many outputs they are of */
    guint64 first_hash;
    guint executions;
    double span;          /* seconds from the first block's start to the last one's end; NaN if unknown */
    double block_seconds; /* of one block, on average; NaN if unknown */
    double effective_threads, clock_step, throttled, idle_watts, output_bytes;
} Facts;

Facts facts_of(const Series *series);

/* "one hash: the output repeats". */
const char *facts_hash_phrase(const Facts *facts);

gboolean series_oversubscribed(const Series *series);

/* The work in one of SECOND's observations over that in one of FIRST's, if both declare it; else NaN. */
double series_work_ratio(const Series *first, const Series *second);

/* The scenario with as much of its context, condition and threads as tells it from the study's others. */
char *series_label(const Series *series, const Study *study);

/* "matmul-500 (context local, condition steady, 1 thread)". */
char *series_phrase(const Series *series);

/* A number that two blocks share exactly when they belong to one execution of one run. */
static inline double block_execution_key(const Block *block)
{
    return (double)block->source * 4294967296.0 + block->execution;
}

/* The share of its runs that ended with a status that only --ignore-failure accepts. */
double series_failed_share(const Series *series);
