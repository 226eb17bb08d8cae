/* What the runner holds of one worker process. */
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
