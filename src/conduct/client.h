/* The conductor's end of one runner: a child process, or one behind ssh or srun. */
#pragma once

#include <poll.h>

#include "model/items.h"

enum { CLIENT_DESCRIPTORS = 3 };

typedef struct {
    const Context *context;
    GPid pid;
    int status; /* from wait, once it is reaped */
    int to_runner, from_runner, errors;
    GString *outbox, *inbox, *error_tail;
    char *machine; /* its identity; NULL until it has said hello */
    char *trouble; /* why the link was given up */
    gboolean closed;
    double heard, spoke;
} RunnerClient;

/* The launcher's words, with what keeps ssh from asking questions and gives srun a whole node. */
GStrv client_arguments(const Context *context, GError **error);

/* Whether a scheduler may keep it waiting for any time. */
gboolean client_is_scheduled(const Context *context);

/* Never NULL: one that could not be started is closed, with its trouble. */
RunnerClient *client_start(const Context *context);

/* Waits a moment for it to end, and then kills it. TRUE if it ended by a signal. */
gboolean client_reap(RunnerClient *client);
void client_free(RunnerClient *client);

void client_send(RunnerClient *client, const char *format, ...) G_GNUC_PRINTF(2, 3);
void client_watch(const RunnerClient *client, struct pollfd watched[CLIENT_DESCRIPTORS]);

/* Moves bytes both ways, and keeps the heartbeat. */
void client_pump(RunnerClient *client);

/* The next of the runner's lines, as its tag and the rest; NULL if there is none yet. */
GStrv client_next(RunnerClient *client);

void client_give_up(RunnerClient *client, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Why a reaped runner ended before its work did, with the cure where there is one. */
char *client_explain(const RunnerClient *client);
