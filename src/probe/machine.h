/* A description of the machine that this process runs on. */
#pragma once

#include "base/node.h"

/* Facts by name, for the manifest and for people. WITH_LIBRARIES asks the native worker about its BLAS too. */
Node *machine_facts(gboolean with_libraries);

/* The settings that bear on noise and that this machine shows, by name: governor, no_turbo, boost and smt. */
Node *machine_settings(void);

/* "cpu: ...; kernel: ...". */
char *machine_facts_line(const Node *facts);

/* What must match for blocks to be pooled: the kind and number of the usable cores, the memory and any quota. */
char *machine_hardware(void);

/* The same for two processes exactly when they share a running kernel. */
char *machine_identity(void);

/* How many threads can run at full speed: the CPUs that may be used, within any quota, and at least one. */
int machine_usable_cpus(void);

/* Bytes that a worker could have, within any cgroup limit; infinite if unknown. */
double machine_available_memory(void);

/* Seconds for which quotas have held this process back, from its cgroup_throttle_files; NaN if it has none. */
double machine_throttled(GStrv files);
