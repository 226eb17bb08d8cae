/* Where the differences between runs of one workload come from. */
#pragma once

#include "model/study.h"

typedef enum {
    SOURCE_WAITING,
    SOURCE_STEAL,
    SOURCE_THROTTLING,
    SOURCE_SLEEPING,
    SOURCE_FAULTS,
    SOURCE_PROCESSES,
    SOURCE_FREQUENCY,
    SOURCE_DRIFT,
    SOURCE_CPU,
    SOURCE_COUNT
} Source;

typedef struct {
    double shares[SOURCE_COUNT]; /* they add up to 1; all are NaN if the runs are too few, or all the same */
    unsigned unseen;             /* a bit for each source of which the input has no reading */
} Sources;

/* PLAIN are the workload's series. NEIGHBOURS are those and any others of it that ran in between. */
Sources sources_of(const GPtrArray *plain, const GPtrArray *neighbours);
