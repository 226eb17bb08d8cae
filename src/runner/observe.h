/* One executed attempt: its untimed preparation, the worker's times, and the covariates and energy around them. */
#pragma once

#include "probe/probe.h"
#include "runner/worker.h"

/* Seconds so far that the host has stolen from the run's CPUs, and that quotas have held it back. */
typedef struct {
    double stolen, throttled;
} Withheld;

/* What was read just before the request. */
typedef struct {
    Withheld withheld;
    ProcessCounters counters;
    guint suspensions;
    double asleep, joules, time, output_changed;
} Readings;

typedef struct {
    Attempt attempt;
    gboolean hashed; /* a command's output is to be hashed in this run */
    Readings before;
    char *hash;
    char *reason;           /* unless it was accepted */
    double joules, seconds; /* of the whole request, if energy is metered */
    Reply *reply;
} Observation;

void observation_clear(Observation *observation);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Observation, observation_clear)

/* How long the scenario's operation, or its worker's start, may take. */
double observe_time_limit(const Scenario *scenario, const Condition *condition);
double observe_start_limit(const Scenario *scenario, const Condition *condition);

/* The scenario's prepare step. */
gboolean observe_prepare(Worker *worker, double seconds, GError **error);

/* Fills OBSERVATION, whose attempt is initialised, as accepted or invalid. FALSE if the operation failed. */
gboolean observe(Worker *worker, const char *request_fields, double seconds, Observation *observation, GError **error);

/* Its two halves, between which another worker may start. */
gboolean observe_start(Worker *worker, const char *request_fields, Observation *observation, GError **error);
gboolean observe_finish(Worker *worker, double seconds, Observation *observation, GError **error);

/* Prepares and runs the operation unrecorded. For a command this is the run whose output is hashed.
 * Returns the worker's reply. */
Reply *observe_untimed(Worker *worker, double seconds, GError **error);

/* The size of the scenario's declared output file, or NaN. */
double observe_output_size(const Worker *worker);
