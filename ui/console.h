#pragma once

#include "import/inputs.h"

typedef enum {
    CONSOLE_SETUP,
    CONSOLE_INPUTS,  /* on the tab that suits them */
    CONSOLE_EXAMPLE, /* on the worked claim */
} ConsoleStart;

/* Takes INPUTS, which may be NULL, and returns when the user leaves. */
gboolean console_run(Inputs *inputs, ConsoleStart start, GError **error);

gboolean console_run_on_bisection(const char *folder, GError **error);
