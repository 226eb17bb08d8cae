/* Many saved results in order, as one line of values for each benchmark and metric. */
#pragma once

#include "compare/saved.h"

/* One file or record; or, of an input that is given alone, one version or block. Its strings are interned. */
typedef struct {
    const char *name, *commit;
    double date;       /* Unix time, or NaN */
    GArray *readings;  /* of its values; NULL once they are in the tracks */
    GPtrArray *failed; /* the names of the benchmarks that have only failures */
} Result;

typedef struct {
    char *name;           /* with whatever tells it from its namesakes */
    const char *scenario; /* as it was given */
    const char *command;  /* how `compare` would name it, or NULL */
    const char *tool;     /* or a record's context */
    Measure measure;
    gboolean is_main;
    GArray *results; /* of guint: the index of the result that each cost is from */
    GArray *costs;
} Track;

typedef struct {
    GPtrArray *results, *tracks;
    gboolean by_date, by_name; /* the order that they are in; with neither, it is the one given */
    guint machines;
} Timeline;

/* Each is a list of Result, and keeps nothing of the study. BY_FOLDER keeps what ran in different folders apart. */
GPtrArray *results_of_study(const Study *study, const char *name, Metric metric, gboolean by_folder);

/* The same for an empty file, which is a run that failed. */
GPtrArray *results_of_nothing(const char *name);

/* The same for an input that holds a history by itself. */
GPtrArray *results_within_study(const Study *study, const char *name, Metric metric);

/* Takes RESULTS. They are put in the order of their dates if all have one, unless they are to stay AS_GIVEN. */
Timeline *timeline_new(GPtrArray *results, gboolean as_given);
void timeline_free(Timeline *timeline);
void result_free(Result *result);

static inline const Result *track_result(const Timeline *timeline, const Track *track, size_t place)
{
    return timeline->results->pdata[g_array_index(track->results, guint, place)];
}
