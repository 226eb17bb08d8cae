/* The files that hold what a scenario runs. */
#pragma once

#include "model/schedule.h"

/* The paths of its Python file; or of the executables, scripts and redirected input that its command names, also
 * through a short shell script, as far as they exist. */
GStrv programs_of(const Plan *plan, const Context *context, Configuration configuration);
