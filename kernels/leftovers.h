/* The processes that a command leaves behind. The caller must be their subreaper. It uses libc alone. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* What the processes that were reaped have used. */
typedef struct {
    int64_t cpu_ns;
    long peak_rss_kb, faults, switches, preemptions, io_blocks;
} Usage;

/* As waitpid, adding to USAGE. */
pid_t usage_reap(Usage *usage, pid_t process, int *status, int options);

typedef enum { LEFT_NOTHING, LEFT_ENDED, LEFT_IDLE, LEFT_BUSY } LeftState;

typedef struct {
    LeftState state;
    int64_t ran_on_ns;       /* until the last of them ended, if they did */
    int64_t group_ran_on_ns; /* the same for those in the command's process group; -1 if one is still there */
} Leftovers;

/* Reaps those that have ended, and tells whether any remain. */
bool leftovers_remain(Usage *usage);

/* Gives them a moment, to see whether they had work to finish. */
Leftovers leftovers_watch(pid_t group, Usage *usage);

/* Kills and reaps them all. */
void leftovers_end(pid_t group, Usage *usage);
