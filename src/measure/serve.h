#pragma once

#include "plan/schedule.h"

/* Is a runner: takes one job on standard input and streams its rows to standard output. FALSE if no job came. */
gboolean serve(void);

/* How the stream names a block's place in the plan. */
char *serve_block_key(const PlannedBlock *block);
