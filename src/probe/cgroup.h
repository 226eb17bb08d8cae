/* The limits that this process's cgroup and its ancestors set, under version 1 or 2. */
#pragma once

#include <glib.h>

/* The tightest of each, in CPUs and in bytes; infinite if there is none. */
double cgroup_cpu_quota(void);
double cgroup_memory_limit(void);

/* The files that count how long a quota has held this process back, for probe_text. */
GStrv cgroup_throttle_files(void);
