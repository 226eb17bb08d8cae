#pragma once

#include <stdint.h>
#include <stdlib.h>

#include "../../kernels/noisefloor.h"

static inline int by_time(const void *a, const void *b)
{
    return (*(const int64_t *)a > *(const int64_t *)b) - (*(const int64_t *)a < *(const int64_t *)b);
}

/* The median of COUNT timed calls, after five that are not counted. RESET, which may be NULL, is untimed. */
static inline double median_ns(void (*run)(void *), void (*reset)(void *), void *state, size_t count)
{
    enum { WARMUP = 5 };
    int64_t *times = calloc(WARMUP + count + 1, sizeof *times);
    for (size_t i = 0; i < WARMUP + count; i++) {
        if (reset)
            reset(state);
        int64_t start = noisefloor_ns(NOISEFLOOR_WALL_CLOCK);
        run(state);
        times[i] = noisefloor_ns(NOISEFLOOR_WALL_CLOCK) - start;
    }
    qsort(times + WARMUP, count, sizeof *times, by_time);
    int64_t median = times[WARMUP + count / 2];
    free(times);
    return (double)median;
}
