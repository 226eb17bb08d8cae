#pragma once

#include "model/plan.h"

/* One line for each thing in the plan that runs or configures other programs; empty if there is none. */
char *plan_risks(const Plan *plan);
