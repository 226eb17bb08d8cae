/* A side of a comparison: a variant, or the same variant of each benchmark in a suite. */
#pragma once

#include "runner/worker.h"

typedef enum {
    LIFE_LASTING, /* a command's worker, as each of its runs is a fresh process anyway */
    LIFE_ROUND,   /* one process serves all of a round, and takes turns with the other sides */
    LIFE_BLOCK,   /* one process for each block, with no other alive */
} Life;

typedef struct {
    Configuration configuration; /* of the first benchmark */
    Life life;
    gboolean parks;       /* a lasting worker's process ends after each run */
    Worker *worker;       /* NULL while it has none */
    gboolean was_watched; /* for the code that it runs */
    double start_seconds;
    double starting_since; /* on connection_clock; NaN unless it was cut off while it started */
} ComparedSide;
