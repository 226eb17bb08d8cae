/* Synthetic load for a context: two spinning processes a CPU, all busy and all quiet together. */
#pragma once

#include "model/items.h"

/* Returns their pid_t; none if the context has no load. They die with the caller. */
GArray *burst_start(const Context *context, int seed, int cpus);

void burst_signal(const GArray *processes, int signal_number);
