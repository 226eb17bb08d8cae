/* The program's commands, a file each. Each returns the exit status, which an error's code replaces. */
#pragma once

#include "cli/options.h"

int commands_dispatch(int argc, char **argv);

int command_console(const Arguments *arguments, GError **error);
int command_view(const Arguments *arguments, GError **error);
int command_example(const Arguments *arguments, GError **error);
int command_list(const Arguments *arguments, GError **error);
int command_run(const Arguments *arguments, GError **error);
int command_audit(const Arguments *arguments, GError **error);
int command_claim(const Arguments *arguments, GError **error);
int command_why(const Arguments *arguments, GError **error);
int command_compare(const Arguments *arguments, GError **error);
int command_diff(const Arguments *arguments, GError **error);
int command_history(const Arguments *arguments, GError **error);
int command_bisect(const Arguments *arguments, GError **error);
