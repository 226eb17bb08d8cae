#pragma once

#include "import/inputs.h"
#include "plan/request.h"

typedef enum {
    CONSOLE_SETUP,
    CONSOLE_INPUTS,  /* on the tab that suits them */
    CONSOLE_EXAMPLE, /* on the worked claim */
} ConsoleStart;

/* Reads options as the command line would. COMMAND is FOR_RUN or the like. */
typedef Request *(*OptionReader)(unsigned command, const char *text, GError **error);

typedef struct {
    ConsoleStart start;
    ImportOptions import;
    OptionReader read_options;
} ConsoleSettings;

/* Opens on PATHS, which may be NULL, and returns when the user leaves. */
gboolean console_run(const char *const *paths, ConsoleSettings settings, GError **error);
