/* The runner's end of one worker process, and the untimed steps around it. */
#pragma once

#include "runner/reply.h"
#include "runner/runner.h"

typedef struct Worker {
    Runner *runner;
    Configuration configuration;
    char *folder;
    GStrv environment;
    pid_t pid;        /* 0 unless it is alive */
    pid_t step_group; /* the process group of the last step */
    int requests, replies;
    int requests_reader;      /* kept open, so that asking a dead worker raises no SIGPIPE */
    int output[2], errors[2]; /* pipes that the worker and the steps share */
    gboolean borrows_pipes;   /* from another worker, which outlives it */
    struct Worker *partner;   /* that runs at the same time, and whose output is read too; or NULL */
    int padding;              /* bytes to add to its environment */
    GString *inbox, *error_tail;
    char *complaint;   /* the shell's own, since the command or step started */
    GChecksum *digest; /* of standard output, while it is being hashed */
    double hashed_bytes;
    Reply *ready;
    char *output_hash;     /* of a command, from its untimed run */
    gboolean output_stale; /* that run left its output file as it was */
    gboolean set_up, cleaning_up, running_command;
} Worker;

/* Starts no process yet. */
Worker *worker_new(Runner *runner, Configuration configuration);

/* For one of many that take turns, as the system gives only so many pipes their full size. */
void worker_borrow_pipes(Worker *worker, const Worker *owner);

/* Ends the process until worker_start, which then does not run the set-up step again. */
void worker_park(Worker *worker);

/* Ends the process, and runs the clean-up step if the set-up step ran. FALSE if that fails. */
gboolean worker_finish(Worker *worker, GError **error);

void worker_free(Worker *worker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Worker, worker_free)

/* Runs COMMAND by the shell, in the worker's folder and environment. NULL is nothing to do. */
gboolean worker_step(Worker *worker, const char *step, const char *command, double seconds, GError **error);

/* Runs the set-up step, starts the process and waits until it is ready. */
gboolean worker_start(Worker *worker, double seconds, GError **error);

/* Sends `run` with FIELDS, and returns `done`. The worker is still alive after an error only if it answered `failed`.
 * A prepare step serves one call: the worker is asked for no more, and what the step left running is then ended. */
Reply *worker_ask(Worker *worker, const char *fields, double seconds, GError **error);

/* Its two halves. */
gboolean worker_send(Worker *worker, const char *fields, GError **error);
Reply *worker_receive(Worker *worker, double seconds, GError **error);

/* Whether it was stopped or continued since the last call. */
gboolean worker_was_suspended(const Worker *worker);
