/* A record as far as it has been read, and how far its run has come. */
#pragma once

#include "model/plan.h"
#include "record/layout.h"

/* Another program that used the CPUs. */
typedef struct {
    const char *name;
    double seconds;             /* in all */
    double last_time, last_use; /* of its latest note */
} Rival;

/* How far one context has come. */
typedef struct {
    const Context *context;
    int pass;
    Event state;  /* the last event but for notes */
    char *detail; /* of that event */
    Cause cause;

    double began, latest;   /* of this pass: Unix times of its start and its last row */
    double earlier_seconds; /* that earlier passes took */
    guint blocks_done, blocks_this_pass;
    guint latest_round;                  /* of a comparison: that of the last block that is done */
    int blocks_started, blocks_reported; /* in this pass: by the rows that were read, and by its ending */
    Notes *notes;
    GHashTable *rivals; /* by interned name */
} Progress;

/* One of the record's files, while it is followed. */
typedef struct {
    char *path;
    gint64 consumed;
    Rows *rows;
    Layout layout;
    struct Record *record;
} Reading;

typedef struct Record {
    char *folder;
    int format;
    char *created;
    Plan *plan;
    Study *study;
    GArray *progress;     /* of Progress, in the order of the plan's contexts */
    const Series *latest; /* of the last attempt; NULL before the first */
    int passes;

    Reading files[FILE_COUNT];
    GHashTable *planned; /* a run configuration's names to its Planned */
    GHashTable *started; /* context, pass and number to their Started */
    GHashTable *counted; /* a Started whose block counts, by its place in the plan */
    GPtrArray *unsorted; /* a Started whose attempts were read out of order */
    struct Started *last_used;
} Record;

static inline Progress *record_progress(const Record *record, guint context)
{
    return &g_array_index(record->progress, Progress, context);
}

/* Adds what its run noted for the user to the study's notes. A comparison tells that with its verdict instead. */
void record_tell_notes(Record *record);

/* How the run as a whole stands: the state of the context that is furthest from finished. */
const Progress *record_state(const Record *record);

/* "ffmpeg, cc1plus": the busiest other programs of the whole run, or only those that were busy SINCE a Unix time. */
char *record_rivals(const Progress *progress, double since);

/* Seconds that the pass still needs at its pace so far; NaN before that can be told. */
double record_time_left(const Record *record, const Progress *progress, double now);

/* Over all contexts. A comparison counts rounds, and has no total unless their number is set. */
typedef struct {
    double done, total, seconds_left;
} Overall;

Overall record_overall(const Record *record, double now);

/* Blocks, or a comparison's rounds. */
double record_steps_done(const Record *record, const Progress *progress);

/* The blocks that make one step of progress: one, or in a comparison a round's. */
guint record_blocks_in_a_step(const Record *record);
