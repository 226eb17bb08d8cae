/* The times that a command tells itself: through a harness, in its results, or in a line that it prints. */
#pragma once

#include "model/study.h"
#include "runner/worker_state.h"

/* For Runner's `reports`. */
GHashTable *reports_new(void);

/* Whether the last run of the worker's suite has a time that its benchmark has not had yet. */
gboolean reported_is_waiting(const Worker *worker);

/* Notes what is needed to tell new results from old ones. */
void reported_expect(Worker *worker);

/* All the results that the command has just written. The runner keeps them. */
const Study *reported_read(Worker *worker, GError **error);

/* The answer for the worker's benchmark. RAN is the command worker's own, or NULL if the time was waiting. */
Reply *reported_reply(Worker *worker, const Reply *ran, GError **error);
