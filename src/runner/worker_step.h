/* The untimed steps around a worker: build, set-up, prepare and clean-up. */
#pragma once

#include "runner/worker_state.h"

/* Runs COMMAND by the shell, in the worker's folder and environment. NULL is nothing to do. */
gboolean worker_step(Worker *worker, const char *step, const char *command, double seconds, GError **error);

/* Kills what the last step left running. */
void worker_end_step_group(Worker *worker);
