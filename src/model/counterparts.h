/* Finding the same benchmark among results that were recorded apart. */
#pragma once

#include <glib.h>

/* A table from each of the BASELINES' series to its one counterpart among the CANDIDATES, where it has one. */
GHashTable *counterparts_find(const GPtrArray *baselines, const GPtrArray *candidates);
