/* Quantities to and from text. Nothing here depends on the locale. */
#pragma once

#include <glib.h>

typedef enum {
    UNIT_PLAIN,
    UNIT_COUNT,
    UNIT_SHARE,
    UNIT_WHOLE_SHARE, /* in whole percent */
    UNIT_CHANGE,      /* a signed share */
    UNIT_CORRELATION,
    UNIT_NS,
    UNIT_SECONDS,
    UNIT_JOULES,
    UNIT_WATTS,
    UNIT_BYTES,
    UNIT_KIB,
    UNIT_PER_SECOND,
    UNIT_GFLOPS,
    UNIT_GB_PER_SECOND,
} Unit;

/* Short text returned by value: `format_share(x).s` lives to the end of its statement. */
typedef struct {
    char s[48];
} ShortText;

ShortText format_short(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* For people: about three digits, and "-" for NaN. */
ShortText format_value(Unit unit, double value);
ShortText format_share(double share);
ShortText format_count(double count);
ShortText format_seconds(double seconds);

/* "1 block", "1,200 blocks". */
ShortText format_counted(double count, const char *noun);

/* A share as it was typed: "10%", "2.5%". */
ShortText format_percent(double share);

/* "1:07", "2:01:07". */
ShortText format_clock(double seconds);

/* For programs: digits that read back as the same double; empty if not finite. */
ShortText format_exact(double value);

/* Nanoseconds in the time unit called NAME, or 0. */
double time_unit_ns(const char *name);

gboolean parse_number(const char *text, double *number);

/* "50ms", "2h", "1h30m"; a bare number is seconds. */
gboolean parse_seconds(const char *text, double *seconds);

/* Unix time of an ISO 8601 date, with or without a time; one without a zone is taken for UTC. NaN for other text. */
double parse_date(const char *text);

/* "8%" or "8", as 0.08. */
gboolean parse_percent(const char *text, double *share);
