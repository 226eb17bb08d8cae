/* What to call each variant: the name that the user gave it, or else what tells it from the others. */
#pragma once

#include "model/plan.h"

/* One for each of the group's variants; they are clean, short and distinct. */
GStrv labels_of(const Group *group);
