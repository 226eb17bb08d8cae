#pragma once

#include "import/inputs.h"

typedef enum {
    CONSOLE_SETUP,
    CONSOLE_INPUTS,  /* on the tab that suits them */
    CONSOLE_EXAMPLE, /* on the worked claim */
} ConsoleStart;

/* Opens on PATHS, which may be NULL, and returns when the user leaves. */
gboolean console_run(const char *const *paths, ImportOptions options, ConsoleStart start, GError **error);
