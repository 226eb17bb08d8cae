/* Reading a record, finished or still growing. Nothing in it is ever run. */
#pragma once

#include "plan/plan.h"
#include "record/format.h"
#include "record/rows.h"

/* How far one context has come. */
typedef struct {
    const Context *context;
    int pass;
    Event state;  /* the last event but for notes */
    char *detail; /* of that event */

    double began, latest;   /* of this pass: Unix times of its start and its last row */
    double earlier_seconds; /* that earlier passes took */
    guint blocks_done, blocks_this_pass;
} Progress;

typedef struct {
    char *folder;
    char *created;
    Plan *plan;
    Study *study;
    GArray *progress;     /* of Progress, in the order of the plan's contexts */
    const Series *latest; /* of the last attempt; NULL before the first */
    int passes;
    GPtrArray *declarations; /* the details of its notes */

    Rows *rows[FILE_COUNT];
    char *paths[FILE_COUNT];
    gint64 consumed[FILE_COUNT];
    GHashTable *planned; /* a run configuration's names to its Planned */
    GHashTable *started; /* context, pass and number to their Started */
    GHashTable *counted; /* a Started whose block counts, by its place in the plan */
    GPtrArray *unsorted; /* a Started whose attempts were read out of order */
    struct Started *last_used;
} Record;

/* Reads the manifest alone. */
Record *record_open(const char *folder, GError **error);
void record_free(Record *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Record, record_free)

/* Reads the whole lines that have arrived since the last call. *CHANGED may be NULL. */
gboolean record_update(Record *record, gboolean *changed, GError **error);

/* The same for the events alone, which is enough to tell how a run ended. */
gboolean record_update_events(Record *record, GError **error);

/* Adds what its run noted for the user to the study's notes. A comparison tells that with its verdict instead. */
void record_tell_notes(Record *record);

/* The block that counts at this place in the plan, or NULL. */
const Block *record_block(const Record *record, const BlockKey *place);

/* How the run as a whole stands: the state of the context that is furthest from finished. */
const Progress *record_state(const Record *record);

/* Seconds that the pass still needs at its pace so far; NaN before that can be told. */
double record_time_left(const Record *record, const Progress *progress, double now);

/* Over all contexts. A comparison counts its own blocks, each of every variant; a sequential one has no total. */
typedef struct {
    double done, total, seconds_left;
} Overall;

Overall record_overall(const Record *record, double now);

/* Whether all its rows were read, and it ended as planned. */
gboolean block_is_whole(const Block *block);
