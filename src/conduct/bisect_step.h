/* One comparison of a bisection. */
#pragma once

#include "compare/comparison.h"
#include "conduct/bisect_job.h"

typedef struct {
    Record *record;
    Comparison *comparison;
} BisectStep;

void bisect_step_clear(BisectStep *step);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BisectStep, bisect_step_clear)

/* The request for the NULL-terminated COMMITS: two, or three to place the last. ALPHA is the error rate of that. */
Request *bisect_step_request(const BisectJob *job, const char *const *commits, const char *benchmark, double alpha,
                             GError **error);

/* Reads its record, and measures what that lacks. A void comparison is no error. */
gboolean bisect_step_take(const BisectJob *job, const Request *request, BisectStep *step, GError **error);
