/* A comparison's tables. */
#pragma once

#include "compare/comparison.h"
#include "report/table.h"

/* A row for each pair, with every number, for programs. */
Table *comparison_table(const Comparison *comparison);

void comparison_write_json(GString *out, const Comparison *comparison);

/* For people. */
Table *comparison_positions_table(const Comparison *comparison);

/* What a variant runs, and where. */
char *comparison_describe_variant(const Scenario *variant);
