#pragma once

#include "compare/comparison.h"
#include "report/figure.h"

/* The differences as they arrived, against zero and the margin. */
Figure *comparison_differences(const Comparison *comparison, const Pair *pair);

/* An open-ended design's interval after each block. */
Figure *comparison_narrowing(const Comparison *comparison, const Pair *pair);
