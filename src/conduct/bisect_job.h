/* What a bisection is asked to do. */
#pragma once

#include "conduct/conductor.h"
#include "plan/request.h"

typedef struct {
    const Request *request; /* what is compared at each step, but for the revisions */
    const char *top, *folder;
    const char *good, *bad; /* ids */
    Control *control;
    /* Before each comparison. The commits between LOW and HIGH are still in doubt. */
    void (*progress)(const GArray *line, guint low, guint high, void *data);
    void *data;
} BisectJob;
