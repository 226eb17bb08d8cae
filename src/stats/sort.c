#include "stats/sort.h"

#include <string.h>

enum { INSERTION_LIMIT = 24, MOST_BUCKET_BITS = 16 };

/* An integer that orders as the double does. */
static inline guint64 key_of(double value)
{
    guint64 bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits ^ ((guint64)((gint64)bits >> 63) | G_GUINT64_CONSTANT(1) << 63);
}

static void insertion_sort(Tagged *items, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        Tagged item = items[i];
        size_t j = i;
        for (; j > 0 && items[j - 1].value > item.value; j--)
            items[j] = items[j - 1];
        items[j] = item;
    }
}

/* Leaves every item within INSERTION_LIMIT places of its own. Buckets span only the keys that occur. */
static void distribute(Tagged *items, Tagged *scratch, size_t count)
{
    guint64 low = G_MAXUINT64;
    guint64 high = 0;
    for (size_t i = 0; i < count; i++) {
        guint64 key = key_of(items[i].value);
        low = MIN(low, key);
        high = MAX(high, key);
    }
    if (low == high)
        return;
    int bits = MIN((int)g_bit_storage(count) + 2, MOST_BUCKET_BITS);
    int shift = MAX(64 - __builtin_clzll(high - low) - bits, 0);
    size_t buckets = ((high - low) >> shift) + 1;
    g_autofree guint32 *next = g_new0(guint32, buckets);
    for (size_t i = 0; i < count; i++)
        next[(key_of(items[i].value) - low) >> shift]++;
    guint32 start = 0;
    guint32 fullest = 0;
    for (size_t bucket = 0; bucket < buckets; bucket++) {
        guint32 size = next[bucket];
        next[bucket] = start;
        start += size;
        fullest = MAX(fullest, size);
    }
    memcpy(scratch, items, count * sizeof *items);
    for (size_t i = 0; i < count; i++)
        items[next[(key_of(scratch[i].value) - low) >> shift]++] = scratch[i];
    start = 0;
    for (size_t bucket = 0; fullest > INSERTION_LIMIT && bucket < buckets; start = next[bucket++])
        if (next[bucket] - start > INSERTION_LIMIT)
            distribute(items + start, scratch, next[bucket] - start);
}

void sort_tagged(Tagged *items, size_t count)
{
    if (count > INSERTION_LIMIT) {
        g_autofree Tagged *scratch = g_new(Tagged, count);
        distribute(items, scratch, count);
    }
    insertion_sort(items, count);
}

Tagged *sort_with_positions(const double *values, size_t count)
{
    Tagged *items = g_new(Tagged, count + 1);
    for (size_t i = 0; i < count; i++)
        items[i] = (Tagged){values[i], i};
    sort_tagged(items, count);
    return items;
}
