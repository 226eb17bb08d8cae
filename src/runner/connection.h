/* The runner's end of the stream, on its standard input and output, and the one place where it waits. */
#pragma once

#include <poll.h>

#include "record/format.h"

enum { CONNECTION_MOST_WATCHED = 5 };

typedef struct {
    GString *inbox, *outbox;
    gboolean stop, pause; /* as the conductor or a signal last asked */
    double heartbeat;     /* seconds of silence after which the connection counts as lost; 0 for a local one */
    double flushed;
    double excused; /* seconds spent paused or suspended, which no limit counts */
    gboolean following;
    guint suspensions_excused;
} Connection;

/* Takes over the signals, and greets the conductor. There is one link in a process. */
Connection *connection_open(void);
void connection_close(Connection *connection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Connection, connection_close)

/* The next line of the job, waiting for it; NULL if the link ends first. */
char *connection_read_line(Connection *connection);

/* From here on it sends heartbeats, and stops if the conductor is silent for that many seconds. */
void connection_keep_alive(Connection *connection, double heartbeat);

/* From here on the conductor's lines are orders: stop, pause and continue. */
void connection_follow(Connection *connection);

/* How many times this process has been continued after a stop. */
guint connection_suspensions(void);

/* Starts a line with TAG, and returns where the caller must append the rest, with its newline. */
GString *connection_line(Connection *connection, const char *tag);

void connection_flush(Connection *connection);

/* Flushes if rows have waited long. Waking the conductor at every row would disturb short observations. */
void connection_flush_stale(Connection *connection);

/* Seconds on a clock that stands still while the run is paused or suspended. */
double connection_clock(const Connection *connection);

/* Waits up to SECONDS for one of WATCHED, a child's change of state, or word from the conductor. */
void connection_poll(Connection *connection, struct pollfd *watched, int count, double seconds);
