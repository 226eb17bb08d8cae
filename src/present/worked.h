/* The worked claim: one cell's own data, one idea and one picture a step. */
#pragma once

#include "present/figures.h"

enum { WORKED_STEPS = 11, WORKED_DRAWING_STEP = 5, WORKED_LABEL_STEP = 9 };

typedef struct {
    Lens lens; /* with its metric and rule settled */
    char *text;
    Figure *figure;  /* may be empty */
    Support support; /* that the steps lead to */
} Step;

const char *worked_title(int index);

/* Step INDEX, from 0. DRAWS is how many pairs the histogram has so far. */
Step *worked_step(const Subject *subject, int index, size_t draws);

void step_free(Step *step);
