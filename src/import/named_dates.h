/* Dates such as 16-12-2026 in the names of files, which do not sort into the order of time. */
#pragma once

#include "compare/timeline.h"

/* If some of the RESULTS have no date, and all are named so, they get those dates. FALSE if these are ambiguous. */
gboolean named_dates_fill(const GPtrArray *results, GError **error);
