/* One step of a bisection: which end a candidate resembles. The variants are the good end, the bad, and it. */
#pragma once

#include "compare/design.h"

enum { PLACING_GOOD, PLACING_BAD, PLACING_CANDIDATE, PLACING_VARIANTS };

/* By the typical block. */
gboolean placing_is_like_bad(const Rounds *rounds, gboolean bad_is_higher);
