/* A comparison in words. Returned strings belong to the caller. */
#pragma once

#include "audit/claim.h"
#include "audit/comparison.h"

/* The answer for one pair, in one plain sentence. */
char *verdict_sentence(const Comparison *comparison, const Pair *pair);

/* The answer for the whole comparison: the declared pairs' sentences, or for a suite a count of its verdicts. */
char *verdict_headline(const Comparison *comparison);

/* The margin as it was declared: "3%", or "50 us". */
Short verdict_margin(const Comparison *comparison, const Pair *pair);

/* What the verdict does and does not cover. */
char *verdict_scope(const Comparison *comparison);

/* A pair's median and interval as B/A - 1, whatever the design. */
Evidence verdict_change(const Comparison *comparison, const Pair *pair);

/* Words a claim for each declared pair. STATED is the size of difference that someone claims, or NaN. */
void claims_add_compared(Claims *claims, const Comparison *comparison, double stated);
