/* From a pair's blocks to its call and its proof, or to the reason that it has none. */
#pragma once

#include "audit/comparison.h"

/* PAIR has its differences, its evidence and what its variants left running. */
void judge_pair(const Comparison *comparison, Pair *pair);
