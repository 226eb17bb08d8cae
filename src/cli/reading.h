/* From the command line to inputs, and to what is asked of them. */
#pragma once

#include "audit/query.h"
#include "cli/options.h"
#include "compare/saved.h"
#include "import/inputs.h"

/* Opens PATHS, and tells their notes on standard error. */
Inputs *reading_open(const Arguments *arguments, const char *const *paths, GError **error);

Query *reading_query(const Arguments *arguments, const Inputs *inputs, GError **error);

/* --difference as a share, or NaN if it was not given. */
gboolean reading_difference(const Arguments *arguments, double *difference, GError **error);

/* Adds a file, a pattern, or several of either with commas between. FALSE if the first is not there. */
gboolean reading_add_files(GPtrArray *files, const char *text);

/* What `diff` or `history` is asked. */
gboolean reading_saved_rule(const Arguments *arguments, SavedRule *rule, GError **error);
