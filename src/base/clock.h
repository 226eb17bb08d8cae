#pragma once

#include <glib.h>

/* Seconds that never step back, for spans. */
static inline double clock_now(void)
{
    return (double)g_get_monotonic_time() / 1e6;
}

/* Seconds since 1970 as the system has them now, to compare with the times of files. It may step. */
static inline double clock_wall(void)
{
    return (double)g_get_real_time() / 1e6;
}

/* Seconds since 1970, for the record. It is set from the wall clock once, and never steps with it. */
double clock_unix(void);

/* Makes clock_unix read SECONDS now. */
void clock_set_unix(double seconds);

/* When this machine booted, by clock_unix. Processes that share it tell the same time. */
double clock_boot_time(void);
void clock_set_boot_time(double seconds);
