/* Measuring one block: the gate, the retries and their limits, and its rows. */
#pragma once

#include "base/error.h"
#include "runner/observe.h"
#include "runner/provenance.h"

typedef struct {
    const PlannedBlock *planned;
    Provenance *provenance;
    Worker *worker; /* one that outlives the block, or NULL for a fresh one */
    int batch;      /* calls that the worker is to time together; 0 leaves that to it */
} BlockJob;

typedef struct {
    Block *block;      /* as the record will be read, but with only the compared metric */
    ErrorCode trouble; /* ERROR_BUSY, ERROR_CHANGED or ERROR_DECLINED if one of those ended it; or 0 */
} BlockResult;

void block_result_clear(BlockResult *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BlockResult, block_result_clear)

BlockResult block_measure(Runner *runner, const BlockJob *job);
