/* How much less runs of a workload differ with each remedy. */
#pragma once

#include "record/record.h"
#include "stats/spread.h"

typedef struct {
    ShortText phrase;
    ShortText family; /* of those that exclude each other */
    Remedy placement; /* what a context keeps of it; REMEDY_NONE if it is a way of reading the same runs */
    ShortText option; /* that asks `audit` for such a way */
    Gain gain;        /* in the spread of ln(a run's value) */
    double slowdown;  /* of the median run */
    gboolean slows;   /* it is shown to cost too much time */
    gboolean helps;   /* it is shown to, allowing for all that were tried */
    gboolean chosen;  /* the best of its family */
} Tried;

/* Of Tried, best first. PLAIN are the workload's series; the RECORD of a survey has more, and may be NULL. */
GArray *remedies_try(const GPtrArray *plain, const Record *record);

/* Saves those that help and that a context can keep as one of the user's contexts, and returns its path. */
char *remedies_save(const GArray *remedies, const Record *record, const char *name, GError **error);

gboolean remedies_can_be_saved(const GArray *remedies);
