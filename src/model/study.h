/* Measurements in memory, wherever they came from: a study holds series, and a series holds blocks. */
#pragma once

#include <math.h>

#include "model/columns.h"
#include "model/workload.h"
#include "stats/sort.h"

/* One process's observations of one run configuration. */
typedef struct {
    int source;        /* which run it belongs to; executions of different runs are distinct */
    const char *input; /* that it came from, interned; NULL unless several were merged */
    int execution, session, pass;
    int round, position; /* in a comparison; both count from 1 */
    Outcome outcome;
    char *reason;
    double started, ended; /* Unix time, or NaN */
    double effective_threads, clock_step, idle_watts, output_bytes, throttled;
    guint attempts[STATUS_COUNT]; /* attempts[STATUS_ACCEPTED] rows are kept */
    guint reported_attempts;      /* by the runner; more than were read if the file is cut */
    ColumnSet columns;
    guint capacity;
    double *rows;
    GArray *hashes; /* of guint64, each time the output changed; NULL if none was taken */
} Block;

/* What makes measurements poolable. The strings are never NULL. */
typedef struct {
    const char *context, *condition, *scenario;
    int threads; /* 0: not set */
    const char *machine;
    const char *definition; /* tells apart things that share a name */
    const char *software;   /* its versions, commit and the like, as far as the input tells them */
    const char *folder;     /* in which a user's program ran. Two checkouts differ in this, and not in the definition */
    const char *commit;     /* of that folder */
} Identity;

/* A measured condition. */
typedef struct {
    Identity id;      /* interned */
    Identity given;   /* the same, before a name gained a number */
    const char *stem; /* its name without the parameters that were added to it, or NULL */
    int namesakes;    /* later series that have its name and a number */
    const char *role, *versions;
    const char *variant;     /* how `compare` would name it */
    gboolean is_command;     /* and so hashed only once a block */
    const char *rival;       /* and a placeholder there for what is compared with it */
    const char *more_blocks; /* how to get more blocks, if not from noisefloor itself */
    const char *manifest;    /* that measures it again, or NULL */
    const char *no_memory;   /* why the memory in its file was not read, or NULL */
    Work work;
    Work reported_work; /* as it follows from the rate that another tool printed, and so is not exact */
    double gate;        /* its threshold; 0 for none, NaN if unknown */
    int warmup, usable_cpus;
    double target;     /* accepted observations planned, or NaN */
    gboolean unitless; /* times in an unknown unit */
    gboolean reported_as_rate;
    gboolean synthetic_load;
    int energy_warmups;
    GPtrArray *blocks;    /* counted, in starting order */
    GPtrArray *uncounted; /* running, interrupted, or measured again since */
    guint duplicates;     /* observations left out as given twice */
    GArray *latest;       /* of Attempt: those of its last block that has any; NULL unless it is a record's */
    const Block *latest_block;
    GHashTable *samples; /* the set of its blocks by their values, while inputs are being merged */
} Series;

typedef struct {
    GPtrArray *series;
    GHashTable *by_identity;
    GHashTable *by_name; /* a GPtrArray of the series that were given each interned scenario name */
    gboolean contexts_differ, conditions_differ, threads_differ;
    GPtrArray *notes;        /* things the reader must be told */
    GHashTable *told;        /* the notes, and the causes of those on numbered names */
    GHashTable *numbering;   /* the notes on numbered names, which hold only for this study */
    GPtrArray *descriptions; /* of the inputs and their machines */
    const char *name;        /* of its one input, or NULL */
    double date;             /* Unix time at which that was made, or NaN */
    int sources;
    gboolean paired; /* a CSV file of blocks and positions, which `compare --from` can take */
} Study;

Study *study_new(void);
void study_free(Study *study);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Study, study_free)

/* Finds or adds the series. Names are cleaned; one that would look like another's gains a number. */
Series *study_series(Study *study, Identity id);

/* The series that were given the interned SCENARIO name, or NULL. */
const GPtrArray *study_namesakes(const Study *study, const char *scenario);

void study_note(Study *study, const char *format, ...) G_GNUC_PRINTF(2, 3);

Block *block_new(ColumnSet columns, guint capacity);
void block_free(Block *block);

/* Adds an accepted observation. VALUES is indexed by Column, and is read only at the block's columns. */
void block_add(Block *block, const double *values);
void block_add_hash(Block *block, guint64 hash);

/* Sorts the rows and their ORDERS, whose tags are lines. Returns an order that occurs twice, or NULL. */
const Tagged *block_sort(Block *block, Tagged *orders);

static inline guint block_length(const Block *block)
{
    return block->attempts[STATUS_ACCEPTED];
}

static inline guint block_attempts(const Block *block)
{
    return block_length(block) + block->attempts[STATUS_DEFERRED] + block->attempts[STATUS_INVALID] +
           block->attempts[STATUS_FAILED];
}

/* Whether all the attempts that its runner counted were read. */
static inline gboolean block_is_read(const Block *block)
{
    return block_attempts(block) >= block->reported_attempts;
}

/* Whether it was read, and ended as planned. */
static inline gboolean block_is_whole(const Block *block)
{
    return block->outcome == OUTCOME_COMPLETE && block_is_read(block);
}

static inline size_t block_stride(const Block *block)
{
    return (size_t)__builtin_popcount(block->columns);
}

/* The first of COLUMN's values, which lie block_stride() apart; NULL if the block has none. */
static inline const double *block_column(const Block *block, Column column)
{
    if (!(block->columns & COLUMN_BIT(column)) || !block->rows)
        return NULL;
    return block->rows + __builtin_popcount(block->columns & (COLUMN_BIT(column) - 1));
}
