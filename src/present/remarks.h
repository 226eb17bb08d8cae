/* What must be said right after a comparison's answer. */
#pragma once

#include "compare/comparison.h"

/* A requirement's fate, why there is no answer, stalls, outputs that differ, and the like. A line each. */
char *verdict_remarks(const Comparison *comparison);

/* The same, less what the overview shows, and with the cure but not the reason for a plain lack of blocks. */
char *verdict_brief_remarks(const Comparison *comparison);
