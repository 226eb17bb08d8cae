/* What can take a verdict away under any design: a coarse clock, work left running, and dropped rounds. */
#pragma once

#include "compare/design.h"

void doubts_check(const Comparison *comparison, Pair *pair);
