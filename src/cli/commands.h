/* The program's commands, a file each. Each returns the exit status, which an error's code replaces. */
#pragma once

#include "cli/options.h"

typedef struct {
    const char *name, *operands;
    unsigned options;
    int (*run)(const Arguments *arguments, GError **error);
    const char *question; /* that it answers */
    const char *summary;
    const char *example; /* its arguments, or NULL */
    const char *common;  /* the options that its help explains first, with spaces between */
} Command;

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
