/* One number from each block, as a comparison or a report would take it: the first window after the warm-up. */
#pragma once

#include "model/study.h"

typedef struct {
    const Series *series;
    const Block *block;
    guint first, length; /* of its rows */
} Window;

/* Its length is 0 if the block ends within the warm-up. */
Window window_of(const Series *series, const Block *block);

/* Of Window, for each block of the SERIES that has one with a positive wall time, in starting order. */
GArray *windows_of(const GPtrArray *all);

/* NaN if the block lacks the column there. */
double window_mean(Window window, Column column);

/* A copy of its values. */
double *window_values(Window window, Column column);

/* From the window's start to the end of its block. */
static inline guint window_room(Window window)
{
    return block_length(window.block) - window.first;
}
