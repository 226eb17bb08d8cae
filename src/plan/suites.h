/* Turning a suite into one scenario, or one comparison, for each of its benchmarks. */
#pragma once

#include "model/plan.h"

/* Takes the ::NAME off a Python file or a harness's command, and makes a program of noisefloor.h a worker. */
void suites_read_names(Plan *plan);

/* LISTED has, by the name of each scenario that is a suite, a GPtrArray of its benchmarks' names.
 * The plan is not yet resolved. */
gboolean suites_expand(Plan *plan, GHashTable *listed, GError **error);
