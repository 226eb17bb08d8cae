#pragma once

#include "model/plan.h"

/* Whether a runner could follow the plan, and a reader index by it. Its sizes may still be open. */
gboolean plan_check(const Plan *plan, GError **error);
