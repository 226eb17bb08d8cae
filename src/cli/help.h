/* What --help prints. */
#pragma once

#include "cli/commands.h"

/* COMMANDS ends with a NULL name. */
GString *help_of_program(const Command *commands);

/* It fits a screen, unless it explains ALL the options. */
GString *help_of_command(const Command *command, gboolean all);
