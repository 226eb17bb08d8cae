/* A comparison in words. Returned strings belong to the caller. */
#pragma once

#include "compare/comparison.h"

/* The answer for one pair, in one plain sentence. */
char *verdict_sentence(const Comparison *comparison, const Pair *pair);

/* The answer for the whole comparison: the declared pairs' sentences, or for a suite a count of its verdicts. */
char *verdict_headline(const Comparison *comparison);

/* The margin as it was declared: "3%", or "50 us". */
ShortText verdict_margin(const Comparison *comparison, const Pair *pair);

/* What the verdict does and does not cover. */
char *verdict_scope(const Comparison *comparison);

/* "faster" or "slower", or what stands for them with its metric. */
const char *verdict_direction(const Comparison *comparison, gboolean less);
