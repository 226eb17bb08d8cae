/* What a bisection has found so far. Its constant strings are interned. */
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
    guint rounds;
    const char *reason; /* why it was skipped */
    const char *record; /* of its step, within the bisection's folder; NULL if it has none */
} Probe;

typedef enum {
    CHANGE_AT_COMMIT,
    CHANGE_AMONG_SKIPPED, /* at one of several commits, of which only the last could be measured */
    CHANGE_GRADUAL,       /* no commit of a range explains much of it */
    CHANGE_UNCONFIRMED,   /* the search led there, but the last comparison was too noisy to tell */
} ChangeKind;

typedef struct {
    ChangeKind kind;
    Commit first, last; /* of the commits that it may be due to */
    guint commits;
    Commit merge;     /* by which it came; its id is NULL if there is none */
    TotalChange size; /* of the metric */
} Change;

extern const char *const mark_names[], *const change_kind_names[];

typedef struct {
    Commit good, bad;
    const char *benchmark; /* the one of a suite that was followed, or NULL */
    const char *also;      /* another that has changed the same way, or NULL */
    Metric metric;
    double margin;
    Call call; /* of the bad end against the good */
    gboolean only_in_total;
    TotalChange whole;
    GArray *changes, *probes; /* oldest first; in the order tried */
    char *range;              /* that is being searched: for each commit, the initial of its mark's name */
    Commit trying;            /* the commit that is being measured */
    Commit against;           /* unless its id is NULL, the one that it is compared with alone */
    gboolean is_over;
    const char *failure; /* that ended it, or NULL */
} Bisection;

Bisection *bisection_new(void);
void bisection_free(Bisection *bisection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bisection, bisection_free)
