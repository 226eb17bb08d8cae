/* Scenarios as users type them, and the variants of a comparison. */
#pragma once

#include "model/plan.h"

/* A scenario key with one value for all, or one for each in turn. */
typedef struct {
    char *key;
    GPtrArray *values;
} Setting;

GPtrArray *settings_new(void);

/* Values of "env" gather by variable, so that A=1, B=2 is for all and A=1, A=2 is one each.
 * "B:A=1" is for the second alone. */
void settings_add(GPtrArray *settings, const char *key, const char *value);

/* How many variants the settings tell apart. */
guint settings_variants(const GPtrArray *settings);

/* Appends to SCENARIOS the scenario of that name; or a Python file, if TEXT is one word that ends in .py and is not
 * written as a program; or else a command. */
gboolean scenarios_add_typed(GPtrArray *scenarios, const char *text, GError **error);
gboolean scenarios_add_python(GPtrArray *scenarios, const char *file, GError **error);

/* Applies SETTINGS to the plan's scenarios. */
gboolean plan_apply_settings(Plan *plan, const GPtrArray *settings, GError **error);

/* Makes the plan's scenarios the variants of one comparison, repeating a lone one for each value of SETTINGS.
 * In a SUITE, each run configuration is repeated so, as a comparison of its own. */
gboolean plan_make_variants(Plan *plan, const GPtrArray *settings, gboolean suite, GError **error);

/* Once all its scenarios are there: a variant gains its letter or label, and a repeated command a number. */
gboolean plan_name_scenarios(Plan *plan, GError **error);
