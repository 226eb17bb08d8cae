/* Whether a series' blocks hold a lasting change, which its noise floor would then include. */
#pragma once

#include "model/metric.h"

typedef struct {
    const Series *series; /* NULL if there is no step */
    guint block;          /* the index of the first at the new level */
    double change;
    guint others; /* further series that have one */
} BlockStep;

/* The largest among SERIES that stands well clear of the noise around it. */
BlockStep block_step_find(const GPtrArray *series, Metric metric, int phase);
