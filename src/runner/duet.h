/* Running two variants at once on one CPU, for as long as that can judge them. */
#pragma once

#include "runner/group.h"

/* As group_measure_rounds. If it gives the duet up, it notes why and goes on with ordinary rounds. */
gboolean duet_measure_group(GroupRun *group, GError **error);

/* The CPU of a duet's ROUND, drawn from those that the run may use. */
int duet_cpu(const Runner *runner, int round);
