/* Choosing the sizes of a plan from the cost of its operations. */
#pragma once

#include "model/schedule.h"

/* Whether some size is left to be chosen from a trial. */
gboolean plan_needs_trial(const Plan *plan);

/* Takes the `smaller` of each scenario that would overrun the budget or MEMORY bytes; TRUE if it took any.
 * COSTS may be NULL. */
gboolean plan_shrink(Plan *plan, const Cost *costs, double memory);

/* Chooses the sizes that were not given, noting any cut. With NULL COSTS it takes the method's full sizes. */
void plan_fit(Plan *plan, const Cost *costs);

/* A new Cost for each scenario, or NULL. */
typedef Cost *(*CostFinder)(Plan *plan, void *data);

/* Shrinks the plan for as long as FIND's costs call for that, fits it, and estimates its duration if they are known. */
void plan_size(Plan *plan, CostFinder find, void *data);
