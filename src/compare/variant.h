/* What one variant's own runs show, apart from any comparison. */
#pragma once

#include "compare/pair.h"
#include "stats/summary.h"

typedef struct {
    const Scenario *scenario; /* NULL for a CSV file */
    Summary runs;             /* in the comparison's metric */
    double wall, peak_rss_kb; /* medians */
    double output_bytes;      /* of its declared output file */
    double stdout_bytes;
    Stalls stalls;
} VariantFacts;

VariantFacts variant_facts(const Comparison *comparison, const Rounds *rounds, guint variant);

/* Of its runs in POSITION, or in any if that is 0. */
Summary variant_runs(const Comparison *comparison, const Rounds *rounds, guint variant, int position);

/* The value of its parameter NAME, or NULL. */
const char *variant_parameter(const Scenario *scenario, const char *name);
