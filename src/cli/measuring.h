/* What `run` and `compare` share: starting or resuming a record, and printing what came of it. */
#pragma once

#include "cli/options.h"
#include "compare/comparison.h"

/* Returns the exit status. */
int measuring_run(const Arguments *arguments, GError **error);

/* COMMAND, which makes the report again, goes into an HTML one. */
int measuring_print_comparison(const Comparison *comparison, Format format, const char *command, GError **error);
