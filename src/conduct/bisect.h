/* Finding the commit that changed a program's speed. Each step is a comparison with a record of its own in the
 * bisection's folder, so a resume goes the same way again, and measures only what is missing. */
#pragma once

#include "conduct/bisect_job.h"
#include "conduct/lineage.h"

/* Refuses what cannot be bisected, and measures nothing. */
gboolean bisect_check(const BisectJob *job, GError **error);

Bisection *bisect_run(const BisectJob *job, GError **error);
