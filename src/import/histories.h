/* Opening many inputs as a timeline, without keeping their samples. */
#pragma once

#include "compare/timeline.h"
#include "import/import.h"

typedef struct {
    Metric metric;
    gboolean as_given; /* in that order, whatever their dates */
    GPtrArray *notes;  /* gets what the reader must be told; may be NULL */
} TimelineOptions;

/* With no PATHS, it takes the user's own runs. */
Timeline *timeline_open(const char *const *paths, const ImportOptions *import, TimelineOptions options, GError **error);
