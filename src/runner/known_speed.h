/* The speed that a built-in scenario first showed on this machine. A choice of scenario that rests on it comes out
 * the same each time, however near the machine is to the limit. */
#pragma once

#include "model/schedule.h"

/* Puts the known time of an operation in COST. COST's own is kept for the future instead if none is known, or if
 * it is so much less that the earlier trial must have been disturbed. */
void known_speed_settle(const char *hardware, Configuration configuration, Cost *cost);
