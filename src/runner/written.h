/* Which files a scenario writes, as far as its folder and its command's words show. */
#pragma once

#include "runner/runner.h"

/* When each of those files last changed. */
GHashTable *written_look(const Runner *runner, const Scenario *scenario);

/* The set of the paths that are new or have changed since the look BEFORE. */
GHashTable *written_since(const Runner *runner, const Scenario *scenario, GHashTable *before);

/* "both write NAME", of a path that is in both sets; or NULL. */
char *written_by_both(GHashTable *first, GHashTable *second);

/* Moves the paths of MORE to ALL. */
void written_add_all(GHashTable *all, GHashTable *more);
