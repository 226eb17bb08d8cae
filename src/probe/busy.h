/* Which other programs use the CPUs. Only their names are read, never their arguments. */
#pragma once

#include <glib.h>
#include <sched.h>

typedef struct {
    const char *name; /* interned */
    double seconds;   /* of CPU time */
} BusyProgram;

typedef struct Busy Busy;

Busy *busy_new(void);
void busy_free(Busy *busy);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Busy, busy_free)

/* Whether enough time has passed for a look to cost under a hundredth of it. */
gboolean busy_is_rested(const Busy *busy);

/* The few that were busiest on CPUS since the last look, busiest first; at the first look, none.
 * This process and those that it started are not among them, except for synthetic load. */
GArray *busy_look(Busy *busy, const cpu_set_t *cpus);

/* "ffmpeg, cc1plus". */
char *busy_names(const GArray *programs);
