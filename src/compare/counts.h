/* Verdicts on allocations, from the same blocks as the time. */
#pragma once

#include "compare/design.h"

/* A count that has grown refutes any requirement. */
void counts_judge(const Comparison *comparison, Pair *pair);
