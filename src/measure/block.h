/* Measuring one block: the gate, the retries and their limits, and its rows. */
#pragma once

#include "measure/observe.h"
#include "measure/provenance.h"

typedef struct {
    const PlannedBlock *planned;
    Provenance *provenance;
    Worker *worker; /* one that outlives the block, or NULL for a fresh one */
    int batch;      /* calls that the worker is to time together; 0 leaves that to it */
} BlockJob;

typedef struct {
    Outcome outcome;
    char *reason;
    gboolean never_quiet;  /* it ended short at the gate */
    gboolean changed;      /* it was interrupted because a program or input of a grid is not what it was */
    double started, ended; /* as the record has them */
    GArray *values;        /* of double: the compared metric of each accepted observation */
} BlockResult;

void block_result_clear(BlockResult *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BlockResult, block_result_clear)

BlockResult block_measure(Runner *runner, const BlockJob *job);
