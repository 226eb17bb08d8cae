/* The steps that run once, before anything is measured. */
#pragma once

#include "runner/runner.h"

/* Refuses a plan in which one scenario's build or set-up could overwrite what another's made. */
gboolean steps_check(const Plan *plan, const Context *context, GError **error);

/* Runs each distinct build step, unless the plan's trial has just done so. It fails if two of them make one program. */
gboolean steps_build(Runner *runner, GError **error);
