/* Measuring one block: the gate, the retries and their limits, and its rows. */
#pragma once

#include "measure/observe.h"

typedef struct {
    const PlannedBlock *planned;
    Worker *worker;                                /* one that outlives the block, or NULL for a fresh one */
    gboolean (*check)(void *data, GError **error); /* after the last observation: FALSE if an input changed */
    void *check_data;
} BlockJob;

typedef struct {
    Outcome outcome;
    char *reason;
    gboolean never_quiet; /* it ended short at the gate */
    GArray *values;       /* of double: the compared metric of each accepted observation */
} BlockResult;

void block_result_clear(BlockResult *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BlockResult, block_result_clear)

BlockResult block_measure(Runner *runner, const BlockJob *job);

/* Runs each scenario's build step. */
gboolean block_build_all(Runner *runner, GError **error);
