/* A comparison as one document. */
#pragma once

#include "compare/comparison.h"
#include "report/document.h"

/* The answer, one table, and what to do. */
Document *comparison_summary(const Comparison *comparison);

/* The same, and then the details. COMMAND, if not NULL, makes it again. */
Document *comparison_report(const Comparison *comparison, const char *command);

/* The total, a fixed design's other intervals, position and drift. A line each. */
char *comparison_details(const Comparison *comparison, const Pair *pair);
