/* A comparison's one table for people, and its one figure. */
#pragma once

#include "compare/comparison.h"
#include "report/figure.h"
#include "report/table.h"

/* Two variants, or a ranking, have a row for each variant. Anything else has one for each pair. */
gboolean overview_lists_variants(const Comparison *comparison);

/* Past MOST_ROWS, unless that is 0, the pairs that are equivalent are only counted. */
Table *overview_table(const Comparison *comparison, guint most_rows);

/* The pair that each row is about. */
GPtrArray *overview_pairs(const Comparison *comparison);

/* The metric against a sweep's first numeric parameter. It is empty if there is none. */
Figure *overview_sweep(const Comparison *comparison);

/* A bar for each variant of a ranking; otherwise it is empty. */
Figure *overview_bars(const Comparison *comparison);
