#pragma once

#include <glib.h>

/* Calls WORK(item, DATA) for each of ITEMS on all CPUs, in any order, and returns when all are done. */
void parallel_for_each(const GPtrArray *items, GFunc work, void *data);
