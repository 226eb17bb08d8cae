/* From a group's rounds to one pair's verdict. */
#pragma once

#include "compare/tally.h"

/* One group's rounds, added up. */
typedef struct {
    const Rounds *rounds;
    Tally *tally;
    GArray *kept; /* of guint: the rounds that are not dropped */
} Counted;

/* Its figures are in the metric's own terms, so more of a rate is better. */
Pair *pair_judge(const Comparison *comparison, const Counted *counted, guint baseline, guint variant);
void pair_free(Pair *pair);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pair, pair_free)
