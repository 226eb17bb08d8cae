/* What `run` and `compare` share: starting or resuming a record, and printing what came of it. */
#pragma once

#include "cli/options.h"
#include "compare/comparison.h"
#include "conduct/conductor.h"
#include "record/reader.h"

/* From now on, signals stop or pause what is measured. */
Control *measuring_control(gboolean quiet);

/* Shows what a resume would run, and asks. */
gboolean measuring_confirm(const char *risks, const Arguments *arguments, GError **error);

/* Returns the exit status. */
int measuring_run(const Arguments *arguments, GError **error);

/* Begins and measures a record, with its progress and any trouble on standard error, and prints no result. */
Record *measuring_record(const Arguments *arguments, GError **error);
void measuring_tell_endings(const Record *record, gboolean quiet);

/* COMMAND, which makes the report again, goes into an HTML one. */
int measuring_print_comparison(const Comparison *comparison, const Arguments *arguments, const char *command,
                               GError **error);
