/* Gives each variant that names a git revision a folder of its own, in which that is checked out and built. */
#pragma once

#include "conduct/conductor.h"

/* Returns the builds, which are kept from removal until the list is freed; it is empty if PLAN names no revision. */
GPtrArray *revisions_prepare(Plan *plan, Control *control, GError **error);
