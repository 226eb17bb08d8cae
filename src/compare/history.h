/* The steps in a timeline, and the noise that remains between them; see noisefloor-method(7). */
#pragma once

#include "compare/timeline.h"

enum {
    HISTORY_LEAST_RESULTS = 6,      /* for anything to be judged */
    HISTORY_RESULTS_FOR_STEPS = 10, /* with fewer, even a clean step could be chance */
    HISTORY_NEWEST = 5,             /* the results that a requirement is about */
};

typedef struct {
    const Track *track;
    size_t at, end;           /* the track's places at the new level; or along which it drifts */
    double before, after;     /* costs */
    double change, low, high; /* of their logarithm */
    Finding finding;
    guint benchmarks; /* more than 1 if it stands for most of the suite, and its track is just one of them */
} Step;

typedef struct {
    Timeline *timeline;
    SavedRule rule;
    GArray *steps;  /* the newest first */
    double *floors; /* of each track: the share by which 5% of nearby results at one level differ; or NaN */
    guint benchmarks;
    guint too_short; /* benchmarks of the newest result that have too few before it to be judged */
} History;

/* Takes TIMELINE. */
History *history_new(Timeline *timeline, SavedRule rule);
void history_free(History *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(History, history_free)

/* Of "not slower", for the newest results. */
Proof history_proof(const History *history);

/* Why the newest result cannot be judged, or NULL. */
char *history_obstacle(const History *history);
