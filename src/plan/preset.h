/* Plans from presets, the catalog and the method's defaults. */
#pragma once

#include "model/plan.h"

/* The method's defaults, with no scenarios. */
Plan *plan_new(GError **error);

/* A preset by name or path; a record's manifest serves too. */
Plan *plan_load(const char *preset, GError **error);

/* Takes the defaults of the method's "compare" or "energy" for the keys that are still unset. */
gboolean plan_take_defaults(Plan *plan, const char *group, GError **error);

/* Replaces the items of KIND by the comma-separated NAMES, taking those that the plan defines before the catalog's. */
gboolean plan_choose(Plan *plan, const ItemKind *kind, const char *names, GError **error);

/* The same, but appends them to CHOSEN. */
gboolean plan_find_items(const Plan *plan, const ItemKind *kind, const char *names, GPtrArray *chosen, GError **error);

/* The user has chosen the scenarios, so none gives way to a smaller one, and each gets the default budget. */
void plan_keep_choice(Plan *plan);

/* Writes the plan as one of the user's presets, never over an existing file, and returns the path. */
char *plan_save_preset(const Plan *plan, const char *name, GError **error);
