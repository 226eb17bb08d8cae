/* Finding the commit that changed a program's speed. Each step is a comparison with a record of its own in the
 * bisection's folder, so a resume goes the same way again, and measures only what is missing. */
#pragma once

#include "conduct/bisect_job.h"

/* Checks that the REQUEST can be bisected from the current folder, and makes the bisection's own folder, which it
 * returns. WORDS are the same as a command line, from the command's name on. It measures nothing. */
char *bisect_begin(const Request *request, const char *good, const char *bad, char **words, GError **error);

/* Of JOB it needs the request, the folder and the control. The current folder must be the one in which it began. */
Bisection *bisect_run(BisectJob job, GError **error);
