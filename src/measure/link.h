/* The runner's end of the stream, on its standard input and output, and the one place where it waits. */
#pragma once

#include <poll.h>

#include "record/format.h"

enum { LINK_MOST_WATCHED = 4 };

typedef struct {
    GString *inbox, *outbox;
    gboolean stop, pause; /* as the conductor or a signal last asked */
    double heartbeat;     /* seconds of silence after which the link counts as lost; 0 for a local one */
    double flushed;
    double excused; /* seconds spent paused or suspended, which no limit counts */
    gboolean following;
    guint suspensions_excused;
} Link;

/* Takes over the signals, and greets the conductor. There is one link in a process. */
Link *link_open(void);
void link_close(Link *link);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Link, link_close)

/* The next line of the job, waiting for it; NULL if the link ends first. */
char *link_read_line(Link *link);

/* From here on it sends heartbeats, and stops if the conductor is silent for that many seconds. */
void link_keep_alive(Link *link, double heartbeat);

/* From here on the conductor's lines are orders: stop, pause and continue. */
void link_follow(Link *link);

/* How many times this process has been continued after a stop. */
guint link_suspensions(void);

/* Starts a line with TAG, and returns where the caller must append the rest, with its newline. */
GString *link_line(Link *link, const char *tag);

void link_flush(Link *link);

/* Flushes if rows have waited long. Waking the conductor at every row would disturb short observations. */
void link_flush_stale(Link *link);

/* Seconds on a clock that stands still while the run is paused or suspended. */
double link_clock(const Link *link);

/* Waits up to SECONDS for one of WATCHED, a child's change of state, or word from the conductor. */
void link_poll(Link *link, struct pollfd *watched, int count, double seconds);
