/* Finding the commit that changed a program's speed. Each step is a comparison with a record of its own in the
 * bisection's folder, so a resume goes the same way again, and measures only what is missing. */
#pragma once

#include "conduct/conductor.h"
#include "conduct/lineage.h"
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

/* Refuses what cannot be bisected, and measures nothing. */
gboolean bisect_check(const BisectJob *job, GError **error);

Bisection *bisect_run(const BisectJob *job, GError **error);
