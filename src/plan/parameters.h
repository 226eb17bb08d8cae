/* One scenario's definition, made into one for each combination of its `parameters`. */
#pragma once

#include "base/node.h"

enum { SCENARIO_MOST_COMBINATIONS = 1000 };

/* Each has its {names} filled in, and their `values`. */
GPtrArray *parameters_expand(const Node *definition, const char *name, GError **error);
