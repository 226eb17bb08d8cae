/* What would settle a sequential comparison that is still open. */
#pragma once

#include "compare/comparison.h"

/* A sentence, or an empty one if nothing is known to. */
char *cure_for(const Comparison *comparison, const Pair *pair);
