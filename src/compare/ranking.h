/* Putting a group's variants in order, for the runner and the analysis alike. */
#pragma once

#include "compare/tally.h"

/* Variants up to this many places apart are neighbours. Those further apart differ if the neighbours between do. */
enum { RANKING_REACH = 3 };

/* The variants, best first. The caller frees it. */
guint *ranking_order(Tally *tally);
