/* Which cores a machine has, where they are not all alike. */
#pragma once

#include <glib.h>
#include <sched.h>

/* Those that this process may run on; never none. */
cpu_set_t cores_allowed(void);

/* Leaves the COUNT fastest of CPUS. Among equals the last are kept, as the first tends to take the interrupts. */
void cores_keep_fastest(cpu_set_t *cpus, int count);

/* CPUs worth pinning to, among CPUS: all if they are few, and otherwise the least busy of each kind. */
cpu_set_t cores_to_try(const cpu_set_t *cpus);

/* The allowed cores: "ARM Cortex-A76", "4 ARM Cortex-A55 + 2 ARM Cortex-A76", "Intel Core 7 (1 fast core)". */
char *cores_describe(void);
