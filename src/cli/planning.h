/* From the command line to a plan. */
#pragma once

#include "cli/options.h"
#include "plan/plan.h"

/* The plan of `run`: from --preset, or from FALLBACK if that is not NULL, or else from the defaults. */
Plan *planning_run(const Arguments *arguments, const Plan *fallback, GError **error);

/* The plan of `compare`. FALLBACK, if not NULL, gives the variants when the arguments name none. */
Plan *planning_compare(const Arguments *arguments, const Plan *fallback, GError **error);

/* Applies the options that set a plan's own keys, --fixed and --margin among them. */
gboolean planning_apply(Plan *plan, const Arguments *arguments, GError **error);

/* The first option or operand that would change a plan, or NULL. */
const char *planning_first_change(const Arguments *arguments);
