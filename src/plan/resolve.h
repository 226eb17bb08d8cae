/* From what the user chose to a plan that can be run. */
#pragma once

#include "plan/schedule.h"

enum { PLAN_MOST_BLOCKS = 1000000, PLAN_MOST_VARIANTS = 26 };

/* It ends the name of the copy of A that a fixed design of two variants adds as a control. */
#define TWIN_SUFFIX " (twin)"

/* Checks the plan, and settles all that follows from it but the sizes. Calling it again changes nothing. */
gboolean plan_resolve(Plan *plan, GError **error);

/* Refuses a requirement that the design of a resolved plan could not check for every variant. */
gboolean plan_check_requirement(const Plan *plan, GError **error);

/* Whether some size is left for plan_fit to choose from a trial. */
gboolean plan_needs_trial(const Plan *plan);

/* Takes the `smaller` of each scenario that would overrun the budget or MEMORY bytes; TRUE if it took any.
 * COSTS may be NULL. */
gboolean plan_shrink(Plan *plan, const Cost *costs, double memory);

/* Chooses the sizes that were not given, noting any cut. With NULL COSTS it takes the method's full sizes. */
void plan_fit(Plan *plan, const Cost *costs);

/* One line for each thing in the plan that runs or configures other programs; empty if there is none. */
char *plan_risks(const Plan *plan);
