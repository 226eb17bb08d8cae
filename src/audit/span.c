#include "audit/span.h"

#include <stdlib.h>

#include "plan/method.h"

typedef struct {
    double start, end;
} Stretch;

static int earlier_first(const void *first, const void *second)
{
    double gap = ((const Stretch *)first)->start - ((const Stretch *)second)->start;
    return (gap > 0) - (gap < 0);
}

/* The shortest time that holds KEPT of the sorted STRETCHES. */
static double shortest_span(const Stretch *stretches, size_t count, size_t kept)
{
    double shortest = INFINITY;
    for (size_t first = 0; first + kept <= count; first++) {
        double end = stretches[first].end;
        for (size_t i = first; i < first + kept; i++)
            end = fmax(end, stretches[i].end);
        shortest = fmin(shortest, end - stretches[first].start);
    }
    return shortest;
}

double span_sampled(const Series *series)
{
    size_t count = series->blocks->len;
    if (count == 0)
        return NAN;
    g_autofree Stretch *stretches = g_new(Stretch, count);
    for (size_t i = 0; i < count; i++) {
        const Block *block = series->blocks->pdata[i];
        stretches[i] = (Stretch){fmin(block->started, block->ended), fmax(block->started, block->ended)};
        if (isnan(stretches[i].start))
            return NAN;
    }
    qsort(stretches, count, sizeof *stretches, earlier_first);
    double whole = shortest_span(stretches, count, count);
    size_t strays = MIN((size_t)MAX(method()->least_blocks - 1, 0), count / 4);
    double without_strays = shortest_span(stretches, count, count - strays);
    return without_strays < whole / 2 ? without_strays : whole;
}
