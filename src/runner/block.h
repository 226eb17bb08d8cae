/* Measuring one block: the gate, the retries and their limits, and its rows. */
#pragma once

#include "base/error.h"
#include "runner/observe.h"
#include "runner/provenance.h"

typedef struct {
    const PlannedBlock *planned;
    Provenance *provenance;
    Worker *worker;   /* one that outlives the block, or NULL for a fresh one */
    int batch;        /* calls that the worker is to time together; 0 leaves that to it */
    int observations; /* if they are fewer than the plan's; or 0 */
    int untimed;      /* runs of a command to make first, which hash its output */
    gboolean hashed;  /* a command's timed run is hashed too */
    double limit;     /* seconds for one observation, if they are fewer than the scenario's own; or 0 */
} BlockJob;

typedef struct {
    Block *block;      /* as the record will be read, but with only its times and the compared metric */
    char *hash;        /* of its first observation's output, or NULL */
    ErrorCode trouble; /* ERROR_BUSY, ERROR_CHANGED or ERROR_DECLINED if one of those ended it; or 0 */
} BlockResult;

void block_result_clear(BlockResult *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BlockResult, block_result_clear)

BlockResult block_measure(Runner *runner, const BlockJob *job);

/* COUNT blocks that take turns, an observation each. The workers that wait are kept from running. */
void block_measure_in_turns(Runner *runner, const BlockJob *jobs, guint count, BlockResult *results);

/* Two blocks whose observations run at the same time, confined to one CPU. The first job is started first. */
void block_measure_duet(Runner *runner, const BlockJob jobs[2], int cpu, BlockResult results[2]);
