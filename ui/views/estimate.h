/* A plan's size and duration in words, from trials of its built-in scenarios that run in the background. */
#pragma once

#include "model/plan.h"

/* The text lasts until estimate_forget_summary. UNAVAILABLE, if not NULL, is a scenario that has TROUBLE. */
const char *estimate_summary(const Plan *plan, const char *unavailable, const char *trouble, gboolean *runnable);

void estimate_forget_summary(void);
void estimate_close(void);
