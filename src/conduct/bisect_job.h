/* What a bisection is asked to do. */
#pragma once

#include "compare/bisection.h"
#include "conduct/conductor.h"
#include "plan/request.h"

typedef struct {
    const Request *request; /* what is compared at each step, but for the revisions */
    const char *top, *folder;
    const char *good, *bad; /* ids */
    Control *control;
    void (*progress)(const Bisection *bisection); /* before each comparison; may be NULL */
} BisectJob;
