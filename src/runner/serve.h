#pragma once

#include <glib.h>

/* Is a runner: takes one job on standard input and streams its rows to standard output. FALSE if no job came. */
gboolean serve(void);
