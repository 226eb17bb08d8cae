/* Running users' shell commands so that they do what a terminal's shell would, and fail when a part of them does. */
#pragma once

#include <glib.h>

/* Whether COMMAND has a pipe, whose stages only bash can check, or syntax that a plain sh takes for something else. */
gboolean shell_needs_bash(const char *command);

/* The arguments that run COMMAND by the CHOSEN shell, or if there is none by BASH or sh.
 * Under bash a pipeline fails if any stage does, unless that stage lost its reader. */
GStrv shell_arguments(const char *chosen, const char *command, gboolean bash, GError **error);

/* The first whole line of ERRORS in which the shell says that it could not do something, or NULL. */
char *shell_complaint(const GString *errors);

/* The first line of ERRORS in which any shell, such as a script's, says that it did not find a program; or NULL. */
char *shell_missing_program(const GString *errors);
