/* How long a stretch of the machine's life a series has sampled. */
#pragma once

#include "model/study.h"

/* Seconds from the first block to the last, across all of its runs; NaN if any block is undated.
 * A few stray blocks, long before or after the rest, say little of that other time and are left out. */
double span_sampled(const Series *series);
