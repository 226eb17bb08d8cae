/* What `run` and `compare` share: starting or resuming a record, and printing what came of it. */
#pragma once

#include "audit/comparison.h"
#include "cli/options.h"

/* Each returns the exit status. */
int measuring_start(Plan *plan, const Arguments *arguments, GError **error);
int measuring_resume(const Arguments *arguments, gboolean as_comparison, GError **error);

/* COMMAND, which makes the report again, goes into an HTML one. */
int measuring_print_comparison(const Comparison *comparison, Format format, const char *command, GError **error);
