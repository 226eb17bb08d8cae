/* The answers of `why`, in words that the command line and the console share. Returned strings belong to the caller. */
#pragma once

#include "audit/why.h"

/* What pairs and separate runs resolve; or if DIFFERENCE is a number, how to resolve that. */
char *why_answer(const Why *why, double difference);

/* These are empty if there is nothing to say. */
char *why_earlier(const Why *why);
char *why_unseen(const Why *why);
char *why_settings(const Why *why);

/* What to do, and what cannot be seen; a line each. INPUT is in shell words. The caller words how to keep the remedies,
 * and how to try those that need measuring. */
char *why_advice(const Why *why, const char *input, const char *how_to_keep, const char *how_to_try);

/* The sources, largest first. Returns how many are large enough to show. */
guint why_rank_sources(const Why *why, Source order[SOURCE_COUNT]);

extern const char *const source_names[];
char *why_source_phrase(const Why *why, Source source);

/* "helps", "no gain shown", or what it costs. */
ShortText why_remedy_verdict(const Tried *tried);
ShortText why_remedy_interval(const Tried *tried);

/* The line that follows a noise floor, so that it is not the only news. */
char *why_good_news(double difference, double seconds);
