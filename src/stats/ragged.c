#include "stats/ragged.h"

Ragged *ragged_new(size_t blocks, size_t values)
{
    Ragged *ragged = g_new0(Ragged, 1);
    ragged->values = g_new(double, values + 1);
    ragged->start = g_new0(size_t, blocks + 1);
    ragged->origin = g_new0(size_t, blocks + 1);
    return ragged;
}

void ragged_free(Ragged *ragged)
{
    if (!ragged)
        return;
    g_free(ragged->values);
    g_free(ragged->start);
    g_free(ragged->origin);
    g_free(ragged);
}

void ragged_close_block(Ragged *ragged, size_t length, size_t origin)
{
    if (length == 0)
        return;
    ragged->origin[ragged->count] = origin;
    ragged->start[ragged->count + 1] = ragged_total(ragged) + length;
    ragged->count++;
}
