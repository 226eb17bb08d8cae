/* Making sure that no process of a run outlives it. */
#pragma once

#include <glib.h>

/* Orphaned descendants become this process's children, even those that left its session. */
void children_adopt_orphans(void);

/* Kills and reaps all children, and theirs in turn, but for the pid_t in SPARED, which may be NULL. */
void children_sweep(const GArray *spared);

/* Reaps CHILD, and returns its wait status. After PATIENCE seconds it gets SIGTERM, and GRACE later SIGKILL. */
int children_end(GPid child, double patience, double grace);

/* "exit status 3", "killed by signal 11 (Segmentation fault)". */
char *children_describe_end(int wait_status);
