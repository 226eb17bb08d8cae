/* A comparison in words. Returned strings belong to the caller. */
#pragma once

#include "compare/comparison.h"
#include "report/table.h"

/* The answer for one pair, in one plain sentence. */
char *verdict_sentence(const Comparison *comparison, const Pair *pair);

/* The answer for the whole comparison: the declared pairs' sentences, the head of a ranking, or a count of a suite's
 * verdicts. */
char *verdict_headline(const Comparison *comparison);

/* Green for what is better or proved, red for what is worse, and so on. */
Tone verdict_tone(const Comparison *comparison, const Pair *pair);
Tone verdict_headline_tone(const Comparison *comparison);

/* The call in a word that suits the metric: "slower", "lower". */
const char *verdict_word(const Comparison *comparison, const Pair *pair);

/* -1 if B is called lower in the metric than A, 1 if higher, and otherwise 0. */
int verdict_sign(const Comparison *comparison, const Pair *pair);

/* The declared pairs: the slower, the void, the faster, and then those that did not change. */
GPtrArray *verdict_pairs_by_change(const Comparison *comparison);

/* Whether it is equivalent in all that was measured. */
gboolean verdict_is_no_news(const Pair *pair);

/* Of the declared pairs' ratios, as a change. */
double verdict_geometric_mean(const Comparison *comparison);

const char *verdict_metric_words(const Comparison *comparison);

/* "95% interval 1.6 to 2.5%, 24 blocks". SIGN is -1 to give a fall as positive sizes, and 0 to keep the signs. */
char *verdict_interval_words(const Comparison *comparison, const Pair *pair, int sign);

ShortText verdict_size_words(const Comparison *comparison, const Pair *pair);

/* The margin as it was declared: "3%", or "50 us". */
ShortText verdict_margin(const Comparison *comparison, const Pair *pair);

/* What the verdict does and does not cover. */
char *verdict_scope(const Comparison *comparison);

/* "faster" or "slower", or what stands for them with its metric. */
const char *verdict_direction(const Comparison *comparison, gboolean less);
