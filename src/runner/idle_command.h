/* Commands whose own time says nothing of the benchmarks in them. */
#pragma once

#include "runner/worker.h"

/* Call it after a run, as what the command said may tell. */
gboolean idle_command_check(const Worker *worker, GError **error);
