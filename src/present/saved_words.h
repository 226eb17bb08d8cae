/* Words and cells that the reports of `diff` and `history` share. */
#pragma once

#include "compare/saved.h"
#include "report/table.h"

/* "slower"; or of what is not a time, "worse". */
const char *saved_word(const Measure *measure, Finding finding);
Tone saved_tone(Finding finding, double change);

/* "time", "allocations". */
const char *saved_metric_word(const Measure *measure);

/* "+30%", or for a count "2 to 3". CHANGE is of the cost's logarithm. */
ShortText saved_change(const Measure *measure, double change, double before, double after);

/* "28 to 32%", or empty. */
ShortText saved_interval(const Measure *measure, double low, double high);

/* How much of the start of all NAMES, up to a slash or a point, is worth showing once as their heading. */
size_t saved_common_start(const GPtrArray *names);
char *saved_names_heading(const GPtrArray *names, size_t common);

/* " The requirement ... is refuted.", or empty. */
ShortText saved_requirement(SavedRule rule, Proof proof);
