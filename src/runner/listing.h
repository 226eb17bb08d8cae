/* Finding the benchmarks of each suite, before the plan is settled. */
#pragma once

#include "runner/runner.h"

/* Whether it may be a suite. A Python file's text mostly tells, without a process being started. */
gboolean listing_is_needed(const Plan *plan, const Context *context, const Scenario *scenario);

/* Tells the conductor the benchmarks of each scenario that is one. */
gboolean listing_send(Runner *runner, GError **error);
