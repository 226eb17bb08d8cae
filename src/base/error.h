/* Errors travel as GError. Each helper returns FALSE, so that `return fail_...()` reads well. */
#pragma once

#include <glib.h>

#define NOISEFLOOR_ERROR g_quark_from_static_string("noisefloor")

/* The first two are the program's exit statuses. The others stay inside a runner, and say why its pass ends. */
typedef enum {
    ERROR_RUN = 1,
    ERROR_INPUT = 2,
    ERROR_TIMEOUT,  /* a worker or a step ran out of time */
    ERROR_STOPPED,  /* it was told to stop, or a hard cap has passed */
    ERROR_BUSY,     /* the gate stayed shut */
    ERROR_CHANGED,  /* a program or an input changed during the run */
    ERROR_DECLINED, /* a resume finds things other than they were */
} ErrorCode;

gboolean fail_run(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
gboolean fail_input(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Bad input at FILE:LINE. A line of 0 and a NULL file are left out. */
gboolean fail_at(GError **error, const char *file, long line, const char *format, ...) G_GNUC_PRINTF(4, 5);

/* "unknown KIND 'NAME'", with the nearest of the NULL-terminated VALID names. */
gboolean fail_unknown(GError **error, const char *kind, const char *name, const char *const *valid);

/* Puts FILE:LINE before an error that is already set. */
gboolean fail_located(GError **error, const char *file, long line);
