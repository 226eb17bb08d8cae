/* The numbers that an attempt can carry, and the states of attempts, blocks and runs, by their names on disk. */
#pragma once

#include <glib.h>

typedef enum {
    COLUMN_WALL,
    COLUMN_CPU,
    COLUMN_CPU_PERCENT,
    COLUMN_ENERGY,
    COLUMN_ENERGY_RAW,
    COLUMN_WATTS,
    COLUMN_REPEATS,
    COLUMN_BACKOFF,
    COLUMN_PEAK_RSS, /* the first covariate */
    COLUMN_LOAD_BEFORE,
    COLUMN_OTHERS_BEFORE,
    COLUMN_RUN_QUEUE,
    COLUMN_LOAD_AFTER,
    COLUMN_MEMORY_BEFORE,
    COLUMN_MEMORY_AFTER,
    COLUMN_RSS_CHANGE,
    COLUMN_PAGE_FAULTS,
    COLUMN_CONTEXT_SWITCHES,
    COLUMN_IO_BYTES,
    COLUMN_STEAL,
    COLUMN_FREQUENCY,
    COLUMN_TEMPERATURE,
    COLUMN_ALLOCATED_BLOCKS,
    COLUMN_COLLECTIONS,
    COLUMN_QUEUED,
    COLUMN_STOLEN,
    COLUMN_THROTTLED,
    COLUMN_PREEMPTIONS,
    COLUMN_SLEEPS,
    COLUMN_EXIT_STATUS,
    COLUMN_ALLOCATIONS,
    COLUMN_ALLOCATED_BYTES,
    COLUMN_COUNT
} Column;

typedef guint32 ColumnSet;
#define COLUMN_BIT(column) ((ColumnSet)1 << (column))
#define ALL_COLUMNS (G_MAXUINT32 >> (32 - COLUMN_COUNT))
G_STATIC_ASSERT(COLUMN_COUNT <= 32);

typedef enum { STATUS_ACCEPTED, STATUS_DEFERRED, STATUS_INVALID, STATUS_FAILED, STATUS_COUNT } Status;

typedef enum {
    OUTCOME_STARTED,
    OUTCOME_COMPLETE,
    OUTCOME_SHORT,
    OUTCOME_FAILED,
    OUTCOME_TIMEOUT,
    OUTCOME_INPUT_CHANGED,
    OUTCOME_INTERRUPTED
} Outcome;

typedef enum {
    EVENT_NONE,
    EVENT_BEGAN,
    EVENT_NOTE,
    EVENT_WAITING,
    EVENT_PAUSED,
    EVENT_CONTINUED,
    EVENT_FINISHED, /* this one and those after it end a pass */
    EVENT_STOPPED,
    EVENT_FAILED
} Event;

/* Why a pass ended. */
typedef enum {
    CAUSE_NONE,
    CAUSE_COMPLETE, /* all that was planned is measured */
    CAUSE_SETTLED,  /* a comparison has its answer */
    CAUSE_OUT_OF_TIME,
    CAUSE_INTERRUPTED,
    CAUSE_BUSY,
    CAUSE_CHANGED,
    CAUSE_DECLINED,
    CAUSE_FAILURE,
    CAUSE_TIMEOUT,
    CAUSE_LOST, /* the runner, or the link to it */
} Cause;

extern const char *const cause_names[];
extern const char *const column_names[];
extern const char *const status_names[];
extern const char *const outcome_names[];
extern const char *const event_names[];

/* What is not known is NaN. */
typedef struct {
    Status status;
    int order; /* the observation that it tried for, from 1 */
    double time;
    double values[COLUMN_COUNT];
} Attempt;

void attempt_init(Attempt *attempt, int order);
