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
    GString *printed;       /* by a command that tells its own times, in its last run; otherwise NULL */
    char *listing_words;    /* that such a command gets, in place of those that run its benchmark; or NULL */
    int batch;              /* that its harness is told */
    int scratch;            /* a file in memory, for that harness's results; or -1 */
    double results_changed; /* before its last run */
    gboolean answer_waits;  /* the request was not sent, as an earlier run answers it */
    gboolean frozen, keeps_hangup_ignored;
    Reply *ready;
    char *output_hash;     /* of a command, from its untimed run */
    gboolean output_stale; /* that run left its output file as it was */
    gboolean set_up, cleaning_up, running_command;
} Worker;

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

/* Runs COMMAND by the shell, in the worker's folder and environment. NULL is nothing to do. */
gboolean worker_step(Worker *worker, const char *step, const char *command, double seconds, GError **error);

/* Kills what the last step left running. */
void worker_end_step_group(Worker *worker);

/* Runs the set-up step, starts the process and waits until it is ready. */
gboolean worker_start(Worker *worker, double seconds, GError **error);

/* The same, but the process is a fork of the PRELOADER's. */
gboolean worker_start_forked(Worker *worker, Worker *preloader, double seconds, GError **error);

/* Starts the program of ARGUMENTS in place of its scenario's. */
gboolean worker_start_program(Worker *worker, char **arguments, double seconds, GError **error);

/* Stops its process until the next request, if it has threads that might spin meanwhile. */
void worker_freeze(Worker *worker);

/* By which another process can open its `scratch`. */
char *worker_scratch_path(const Worker *worker);

/* Sends `run` with FIELDS, and returns `done`. The worker is still alive after an error only if it answered `failed`.
 * A prepare step serves one call: the worker is asked for no more, and what the step left running is then ended. */
Reply *worker_ask(Worker *worker, const char *fields, double seconds, GError **error);

/* Its two halves. */
gboolean worker_send(Worker *worker, const char *fields, GError **error);
Reply *worker_receive(Worker *worker, double seconds, GError **error);

/* Whether it was stopped or continued since the last call. */
gboolean worker_was_suspended(const Worker *worker);
