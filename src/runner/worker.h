/* The runner's end of one worker process. */
#pragma once

#include "runner/worker_state.h"

/* Starts no process yet. */
Worker *worker_new(Runner *runner, Configuration configuration);

/* For one of many that take turns, as the system gives only so many pipes their full size. */
void worker_borrow_pipes(Worker *worker, const Worker *owner);

/* Tells the process to end, and does not wait for that. */
void worker_dismiss(Worker *worker);

/* Ends the process until worker_start, which then does not run the set-up step again. */
void worker_park(Worker *worker);

/* Ends the process, and runs the clean-up step if the set-up step ran. FALSE if that fails. */
gboolean worker_finish(Worker *worker, GError **error);

void worker_free(Worker *worker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Worker, worker_free)

/* Runs the set-up step, starts the process and waits until it is ready. */
gboolean worker_start(Worker *worker, double seconds, GError **error);

/* The same, but the process is a fork of the PRELOADER's. */
gboolean worker_start_forked(Worker *worker, Worker *preloader, double seconds, GError **error);

/* Starts the program of ARGUMENTS in place of its scenario's. */
gboolean worker_start_program(Worker *worker, char **arguments, double seconds, GError **error);

/* Stops its process until the next request, if it has threads that might spin meanwhile. */
void worker_freeze(Worker *worker);

/* Sends `run` with FIELDS, and returns `done`. The worker is still alive after an error only if it answered `failed`.
 * A prepare step serves one call: the worker is asked for no more, and what the step left running is then ended. */
Reply *worker_ask(Worker *worker, const char *fields, double seconds, GError **error);

/* Its two halves. */
gboolean worker_send(Worker *worker, const char *fields, GError **error);
Reply *worker_receive(Worker *worker, double seconds, GError **error);

/* Whether it was stopped or continued since the last call. */
gboolean worker_was_suspended(const Worker *worker);
