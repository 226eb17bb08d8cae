/* A comparison's tables and figures. */
#pragma once

#include "audit/comparison.h"

/* A row for each pair, with every number, for programs. */
Table *comparison_table(const Comparison *comparison);

void comparison_write_json(GString *out, const Comparison *comparison);

/* The answer, and then the details. COMMAND, if not NULL, makes it again. */
Document *comparison_report(const Comparison *comparison, const char *command);

/* The total, a fixed design's other intervals, position and drift. A line each. */
char *comparison_details(const Comparison *comparison, const Pair *pair);

/* The differences as they arrived, against zero and the margin. */
Figure *comparison_differences(const Comparison *comparison, const Pair *pair);

/* A sequential design's interval after each block. */
Figure *comparison_narrowing(const Comparison *comparison, const Pair *pair);
