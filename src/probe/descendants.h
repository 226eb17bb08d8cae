/* The CPU time of this process and all that descend from it. It must adopt orphans, or they would be missed. */
#pragma once

#include <glib.h>

typedef struct Descendants Descendants;

Descendants *descendants_new(void);
void descendants_free(Descendants *descendants);

/* Seconds, of the living and the reaped, but for the pid_t in LEFT_OUT, which may be NULL.
 * FORKS is the kernel's count of them, or NaN: while it stands still there is no new process to look for. */
double descendants_cpu(Descendants *descendants, const GArray *left_out, double forks);
