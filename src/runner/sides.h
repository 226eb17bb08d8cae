/* The workers of a comparison. A side is a variant, or the same variant of each benchmark in a suite. */
#pragma once

#include "runner/provenance.h"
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

typedef struct Sides Sides;

Sides *sides_new(Runner *runner, Provenance *provenance);
void sides_free(Sides *sides);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sides, sides_free)

/* Finds or adds the side of one of a GROUP's variants. */
ComparedSide *sides_add(Sides *sides, const Group *group, const Scenario *variant);

const GPtrArray *sides_all(const Sides *sides);

/* Runs a command's set-up step, and starts its lasting worker. Call it once all are added. */
gboolean sides_set_up(Sides *sides, ComparedSide *side, GError **error);

/* Starts the processes of a group's COUNT sides that last for this ROUND, unless they run. The warm-up is round 0.
 * If they cannot live together, it says so, and from then on they last for a block. */
gboolean sides_start(Sides *sides, ComparedSide *const *group, guint count, int round, GError **error);

void sides_end_round(Sides *sides);

/* Runs the clean-up steps. */
gboolean sides_finish(Sides *sides, GError **error);
