#pragma once

#include "cli/output.h"
#include "model/plan.h"

/* Prints the plan and its least duration. It runs none of the plan's commands. */
gboolean dry_run(Plan *plan, const Sink *sink, GError **error);
