#pragma once

#include "model/plan.h"
#include "report/document.h"

/* Prints the plan and its least duration. It runs none of the plan's commands. */
gboolean dry_run(Plan *plan, Format format, GError **error);
