/* What a bisection has found. Its strings are interned. */
#pragma once

#include "model/metric.h"
#include "stats/sequential.h"

typedef struct {
    const char *id, *subject;
} Commit;

typedef enum { MARK_UNKNOWN, MARK_GOOD, MARK_BAD, MARK_SKIPPED, MARK_TRYING } Mark;

/* A commit that the search tried. */
typedef struct {
    Commit commit;
    Mark mark;
    guint blocks;
    const char *reason; /* why it was skipped */
} Probe;

typedef enum {
    CHANGE_AT_COMMIT,
    CHANGE_AMONG_SKIPPED, /* at one of several commits, of which only the last could be measured */
    CHANGE_GRADUAL,       /* no commit of a range explains much of it */
} ChangeKind;

typedef struct {
    ChangeKind kind;
    Commit first, last; /* of the commits that it may be due to */
    guint commits;
    Commit merge;     /* by which it came; its id is NULL if there is none */
    TotalChange size; /* of the metric */
} Change;

typedef struct {
    Commit good, bad;
    const char *benchmark; /* the one of a suite that was followed, or NULL */
    Metric metric;
    double margin;
    Call call; /* of the bad end against the good */
    gboolean only_in_total;
    TotalChange whole;
    GArray *changes, *probes; /* oldest first; in the order tried */
} Bisection;

static inline void bisection_free(Bisection *bisection)
{
    g_array_unref(bisection->changes);
    g_array_unref(bisection->probes);
    g_free(bisection);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bisection, bisection_free)
