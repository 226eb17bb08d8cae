/* How a run configuration is started on this machine: its folder, its environment and its worker's arguments. */
#pragma once

#include "model/schedule.h"

/* Where the run's relative paths start. On another machine, that is the login folder if the plan's is missing. */
char *launch_base(const Plan *plan, const Context *context);

char *launch_folder(const Plan *plan, const Context *context, const Scenario *scenario);

/* The interpreter's path, or NULL with the cure. */
char *launch_interpreter(const Plan *plan, const Context *context, const Scenario *scenario, GError **error);

/* The scenario's Python file: beside its definition if it is there, else in its folder. */
char *launch_python_file(const Plan *plan, const Context *context, const Scenario *scenario);

/* A declared input: where the run was started, or else in the variant's folder. */
char *launch_input(const Plan *plan, const Context *context, const Scenario *variant, const char *input);

/* Searches the PATH of ENVIRONMENT, so that no timed run has to. NULL if it is not there. */
char *launch_find_program(const char *name, char **environment, const char *folder);

GStrv launch_environment(const Plan *plan, const Context *context, Configuration configuration);

/* TEXT with {threads} filled in. */
char *launch_fill(const char *text, Configuration configuration);

/* MORE are shell words to add to a command, or NULL. */
GStrv launch_arguments(const Plan *plan, const Context *context, Configuration configuration, const char *more,
                       GError **error);
