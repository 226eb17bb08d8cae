/* One scenario's definition, made into one for each combination of its `parameters`. */
#pragma once

#include "base/node.h"

enum { SCENARIO_MOST_COMBINATIONS = 1000 };

/* Each has its {names} filled in, and their `values`. */
GPtrArray *parameters_expand(const Node *definition, const char *name, GError **error);

/* For a map of lists, a GStrv of NAME=VALUE for each combination. The last name changes fastest. */
GPtrArray *parameters_combine(const Node *parameters, GError **error);

/* TEXT with each {NAME} of those VALUES filled in, as it stands. */
char *parameters_fill(const char *text, char *const *values);
