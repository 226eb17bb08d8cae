/* Blocks of unequal length in one array. */
#pragma once

#include <glib.h>

typedef struct {
    double *values;
    size_t *start;  /* block i is values[start[i]] up to values[start[i + 1]] */
    size_t *origin; /* the caller's number for each block */
    size_t count;
} Ragged;

/* Empty, with room for that many blocks and values. */
Ragged *ragged_new(size_t blocks, size_t values);
void ragged_free(Ragged *ragged);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ragged, ragged_free)

/* Makes a block of the LENGTH values just written at ragged_end(). Empty blocks are not kept. */
void ragged_close_block(Ragged *ragged, size_t length, size_t origin);

static inline size_t ragged_total(const Ragged *ragged)
{
    return ragged->start[ragged->count];
}

static inline double *ragged_end(const Ragged *ragged)
{
    return ragged->values + ragged_total(ragged);
}

static inline const double *ragged_block(const Ragged *ragged, size_t block)
{
    return ragged->values + ragged->start[block];
}

static inline size_t ragged_length(const Ragged *ragged, size_t block)
{
    return ragged->start[block + 1] - ragged->start[block];
}
