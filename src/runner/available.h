/* Whether this machine can run a plan, checked before anything is measured. Errors give the cure. */
#pragma once

#include <sched.h>

#include "model/plan.h"

/* The CPUs that CONTEXT may use here. */
gboolean available_cpus(const Context *context, cpu_set_t *cpus, GError **error);

/* Asks the context's interpreter which frameworks it has, once in the life of the process. */
gboolean available_scenario(const Plan *plan, const Context *context, const Scenario *scenario, GError **error);

gboolean available_plan(const Plan *plan, const Context *context, GError **error);
