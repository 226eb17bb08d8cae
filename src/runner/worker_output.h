/* What a worker and its steps print, which is read while the runner waits for them. */
#pragma once

#include "runner/worker_state.h"

void worker_drain(Worker *worker);
void worker_forget_errors(Worker *worker);

/* A shell goes on after a command that it could not run, and may well exit with 0. */
gboolean worker_check_complaint(Worker *worker, GError **error);

/* Waits for DESCRIPTOR, which may be -1, or for a child's change of state. TRUE if DESCRIPTOR is ready. */
gboolean worker_wait_draining(Worker *worker, int descriptor, double seconds);

/* Fails with the CAUSE, and the end of what was written to standard error. */
gboolean worker_fail_with_excerpt(Worker *worker, int code, const char *cause, GError **error);

/* Fails if the runner must stop, or if SECONDS have passed since STARTED. */
gboolean worker_within_limits(Worker *worker, double started, double seconds, GError **error);
