/* The runner's side of a comparison: rounds of every variant once, until its design says to stop. */
#pragma once

#include "runner/provenance.h"

/* Returns why it ended as planned, or CAUSE_NONE with an error. */
Cause rounds_measure(Runner *runner, Provenance *provenance, GError **error);
