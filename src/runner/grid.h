/* The runner's walk through a plan's grid. */
#pragma once

#include "runner/provenance.h"

/* Returns why it ended, if that was as planned. *SHORT_BLOCKS counts those that reached a limit.
 * A scenario's failure is an error only once the others are done. */
Cause grid_measure(Runner *runner, Provenance *provenance, int *short_blocks, GError **error);
