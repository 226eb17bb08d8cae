#pragma once

#include <glib.h>

/* A stream that depends only on SEED and on the identity that FORMAT spells. */
GRand *random_stream(int seed, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Fills ORDER with 0..COUNT-1, shuffled. */
void random_order(GRand *random, int *order, int count);

static inline size_t random_below(GRand *random, size_t count)
{
    return (size_t)g_rand_int_range(random, 0, (gint32)count);
}
