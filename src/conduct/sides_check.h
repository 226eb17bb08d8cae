/* Whether revisions that are checked out differ as the user means them to. */
#pragma once

#include "model/plan.h"

/* Refuses sides that would run the very same files, and remarks on what else may explain a difference. */
gboolean sides_check(Plan *plan, const char *top, gboolean has_build, GError **error);
