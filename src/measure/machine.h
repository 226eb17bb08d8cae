/* A description of the machine that this process runs on. */
#pragma once

#include "plan/node.h"

/* Facts by name, for the manifest and for people. WITH_LIBRARIES asks the native worker about its BLAS too. */
Node *machine_facts(gboolean with_libraries);

/* "cpu: ...; kernel: ...". */
char *machine_facts_line(const Node *facts);

/* What must match for blocks to be pooled: the CPU model, the CPUs that may be used, and the memory. */
char *machine_hardware(void);

/* The same for two processes exactly when they share a running kernel. */
char *machine_identity(void);

int machine_usable_cpus(void);

/* Bytes that a worker could have, within any cgroup limit; infinite if unknown. */
double machine_available_memory(void);

/* The file of this process's cgroup that counts its throttling, for machine_throttled; NULL if it has no quota. */
char *machine_throttle_file(void);

/* Seconds for which the quota has held the cgroup back. */
double machine_throttled(const char *file);
