#pragma once

#include <glib.h>

/* Seconds that never step back, for spans. */
static inline double clock_now(void)
{
    return (double)g_get_monotonic_time() / 1e6;
}

/* Seconds since 1970, for the record. */
static inline double clock_unix(void)
{
    return (double)g_get_real_time() / 1e6;
}
