#pragma once

#include <glib.h>

/* Calls WORK(0..COUNT-1, DATA) on all CPUs, in any order, and returns when all are done. */
void parallel_for(guint count, void (*work)(guint index, void *data), void *data);
