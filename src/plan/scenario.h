/* What follows from a scenario's definition. */
#pragma once

#include "plan/items.h"

enum { SCENARIO_MOST_COMBINATIONS = 1000 };

/* The work in one observation, from which rates are derived; 0 where it is not known. */
typedef struct {
    double flops, bytes, samples;
} Work;

Work scenario_work(const Scenario *scenario);

/* Bytes of arrays that a built-in kernel holds; 0 for anything else. */
double scenario_memory(const Scenario *scenario);

/* The group of like workloads that role summaries cover. The caller frees it. */
char *scenario_role(const Scenario *scenario);

static inline gboolean scenario_uses_python(const Scenario *scenario)
{
    return scenario->python || scenario->framework != FRAMEWORK_NATIVE;
}

/* Whether it runs anything that noisefloor did not ship. */
static inline gboolean scenario_is_users(const Scenario *scenario)
{
    return scenario->kernel == KERNEL_NONE || scenario->build || scenario->setup || scenario->prepare ||
           scenario->cleanup;
}

gboolean scenario_check(const Scenario *scenario, GError **error);

/* Whether COMMAND means more to a shell than a program and its arguments. */
gboolean command_needs_shell(const char *command);

/* DEFINITION once for each combination of its `parameters`, with each {name} filled in. */
GPtrArray *scenario_expand(const Node *definition, const char *name, GError **error);
