/* Numbers as spreadsheets write them: with a decimal point or comma, grouped thousands, or a unit. */
#pragma once

#include <glib.h>

/* What a file has shown of its decimal mark so far. */
typedef struct {
    char mark;      /* '.' or ',', or 0 until some number shows it */
    char guess;     /* taken meanwhile for numbers such as 1,234 */
    char *doubtful; /* the first of those */
    long doubtful_line;
} Decimals;

/* *UNIT_NS is set only if a unit follows the number. */
gboolean csv_number(const char *text, long line, Decimals *decimals, double *number, double *unit_ns, GError **error);
