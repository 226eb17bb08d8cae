/* What must be said right after a comparison's answer. */
#pragma once

#include "compare/comparison.h"

/* A requirement's fate, why there is no answer, stalls, outputs that differ, and the like. A line each. */
char *verdict_remarks(const Comparison *comparison);
