/* A run's progress on standard error: a bar on a terminal, and plain lines elsewhere. */
#pragma once

#include "record/reader.h"

typedef struct {
    Record *record;
    gboolean quiet, terminal, shown;
    double estimate; /* of the whole run, in seconds, until its pace is known; or 0 */
    double started;
    int tenths_told;
} ProgressBar;

/* An Listener's tick and event, whose DATA is a ProgressBar. */
void progress_tick(void *data);
void progress_event(const char *context, Event event, const char *detail, void *data);

void progress_clear(ProgressBar *bar);
