/* The files that hold what a scenario runs. */
#pragma once

#include "plan/schedule.h"

/* The paths of the executables and scripts that its command names, or of its Python file, as far as they exist. */
GStrv programs_of(const Plan *plan, const Context *context, Configuration configuration);
