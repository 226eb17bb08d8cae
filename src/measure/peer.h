/* The conductor's end of one runner: a child process, or one behind ssh or srun. */
#pragma once

#include <poll.h>

#include "plan/items.h"

enum { PEER_DESCRIPTORS = 3 };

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
} Peer;

/* The launcher's words, with what keeps ssh from asking questions and gives srun a whole node. */
GStrv peer_arguments(const Context *context, GError **error);

/* Whether a scheduler may keep it waiting for any time. */
gboolean peer_is_scheduled(const Context *context);

/* Never NULL: one that could not be started is closed, with its trouble. */
Peer *peer_start(const Context *context);

/* Waits a moment for it to end, and then kills it. TRUE if it ended by a signal. */
gboolean peer_reap(Peer *peer);
void peer_free(Peer *peer);

void peer_send(Peer *peer, const char *format, ...) G_GNUC_PRINTF(2, 3);
void peer_watch(const Peer *peer, struct pollfd watched[PEER_DESCRIPTORS]);

/* Moves bytes both ways, and keeps the heartbeat. */
void peer_pump(Peer *peer);

/* The next of the runner's lines, as its tag and the rest; NULL if there is none yet. */
GStrv peer_next(Peer *peer);

void peer_give_up(Peer *peer, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Why a reaped peer ended before its work did, with the cure where there is one. */
char *peer_explain(const Peer *peer);
