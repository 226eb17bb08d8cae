/* The runner: the process that measures one context, on that context's machine. */
#pragma once

#include "model/schedule.h"
#include "probe/busy.h"
#include "probe/descendants.h"
#include "probe/energy.h"
#include "runner/connection.h"
#include "runner/gate.h"

typedef struct {
    Connection *connection;
    Plan *plan;
    const Context *context;
    int pass;
    GHashTable *done; /* the stream's key of each block that is measured already, to its estimate as text */
    Notes *known;     /* what earlier passes declared */
    char *hardware, *thermometer;
    GStrv throttle_files; /* one for each cgroup with a quota */
    cpu_set_t cpus;
    int usable_cpus; /* as many of those as a quota leaves */
    Descendants *descendants;
    Busy *busy;
    GArray *bursts;
    Meter *meter;
    GHashTable *reports; /* what each suite that writes its results wrote last */
    pid_t preloader;     /* which outlives the workers; or 0 */
    double cap;          /* on connection_clock, of a comparison's --max-time */
    double deadline;     /* the same; or later, for a run that has begun */
    int blocks_started;

    int workers;                               /* that are alive */
    GPtrArray *sampled;                        /* the pid of each whose waiting for a CPU is read from /proc */
    double queued;                             /* seconds, of workers that have ended and of commands */
    GArray *history;                           /* of LoadSample */
    double memory_use, frequency, temperature; /* at the last sample */
} Runner;

void runner_report(Runner *runner, const EventReport *report);
void runner_event(Runner *runner, Event event, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Whether it was told to stop, or a hard cap has passed. */
gboolean runner_must_stop(const Runner *runner);

/* As connection_poll, keeping the energy counters read. */
void runner_poll(Runner *runner, struct pollfd *watched, int count, double seconds);

/* FALSE if it must stop. */
gboolean runner_sleep(Runner *runner, double seconds);

/* The same, but leaves a sample of the load that is WINDOW old when it returns. */
gboolean runner_rest(Runner *runner, double seconds, double window);

/* Waits out a pause. FALSE if it must stop. */
gboolean runner_checkpoint(Runner *runner);

/* Adds to the history; unless FORCED, not if the last sample is still fresh. */
void runner_sample(Runner *runner, gboolean forced);

/* Records which other programs were busy since the last look, and returns their names. Never call it while timing. */
char *runner_look_at_others(Runner *runner);

/* The estimate of a block that an earlier pass measured, or NULL. */
const char *runner_done(const Runner *runner, const PlannedBlock *block);
