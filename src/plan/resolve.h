/* From what the user chose to a plan that can be run. */
#pragma once

#include "model/plan.h"

/* Settles all that follows from the plan but its sizes, and checks it. Calling it again changes nothing. */
gboolean plan_resolve(Plan *plan, GError **error);

/* Gives a comparison's unset keys the method's defaults. */
gboolean plan_resolve_rule(Plan *plan, GError **error);
