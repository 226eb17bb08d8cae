#include "stats/exceedance.h"

#include <math.h>

#include "stats/sort.h"

static const double TIE = 1 + 1e-12;

struct Pool {
    Tagged *sorted;       /* tagged with their block, and followed by a sentinel */
    double *weight_below; /* of the first i sorted windows */
    double *weight;       /* of one window, by block */
    double block_weight;  /* the longest block's length, so that equal blocks count in whole numbers */
    size_t count, blocks;
};

double exceedance_difference(double a, double b)
{
    double level = (fabs(a) + fabs(b)) / 2;
    return level > 0 ? fabs(a - b) / level : 0;
}

gboolean exceedance_exceeds(double difference, double threshold)
{
    return difference > threshold * TIE;
}

Pool *pool_new(const Ragged *windows, const size_t *blocks, size_t count)
{
    Pool *pool = g_new0(Pool, 1);
    pool->blocks = count;
    for (size_t i = 0; i < count; i++) {
        size_t length = ragged_length(windows, blocks ? blocks[i] : i);
        pool->count += length;
        pool->block_weight = MAX(pool->block_weight, (double)length);
    }
    pool->sorted = g_new(Tagged, pool->count + 1);
    pool->weight = g_new(double, count + 1);
    Tagged *next = pool->sorted;
    for (size_t i = 0; i < count; i++) {
        size_t block = blocks ? blocks[i] : i;
        size_t length = ragged_length(windows, block);
        const double *values = ragged_block(windows, block);
        pool->weight[i] = pool->block_weight / (double)length;
        for (size_t j = 0; j < length; j++)
            *next++ = (Tagged){values[j], i};
    }
    *next = (Tagged){INFINITY, count};
    sort_tagged(pool->sorted, pool->count);
    pool->weight_below = g_new(double, pool->count + 1);
    long double sum = 0;
    for (size_t i = 0; i < pool->count; i++) {
        pool->weight_below[i] = (double)sum;
        sum += pool->weight[pool->sorted[i].tag];
    }
    pool->weight_below[pool->count] = (double)sum;
    return pool;
}

void pool_free(Pool *pool)
{
    if (!pool)
        return;
    g_free(pool->sorted);
    g_free(pool->weight_below);
    g_free(pool->weight);
    g_free(pool);
}

/* Sums the weight of the pairs of windows from distinct blocks that exceed THRESHOLD. If BY_BLOCK is not NULL, each
 * pair's weight is also added there for both of its blocks. */
static inline double sweep(const Pool *pool, double threshold, double *by_block)
{
    double half = threshold * TIE / 2;
    if (half >= 1)
        return 0;
    double reach = (1 + half) / (1 - half); /* D(a, b) exceeds exactly when b > a * reach */
    const Tagged *sorted = pool->sorted;
    double total_weight = pool->weight_below[pool->count];
    g_autofree guint32 *reached = g_new0(guint32, 2 * pool->blocks);
    guint32 *passed = reached + pool->blocks;
    double sum = 0;
    for (size_t low = 0, high = 0; low < pool->count; low++) {
        double limit = MIN(sorted[low].value * reach, G_MAXDOUBLE);
        for (; sorted[high].value <= limit; high++) {
            size_t block = sorted[high].tag;
            reached[block]++;
            if (by_block)
                by_block[block] +=
                    pool->weight[block] * (pool->weight_below[low] - passed[block] * pool->weight[block]);
        }
        if (high == pool->count)
            break;
        size_t block = sorted[low].tag;
        double own_above = pool->block_weight - reached[block] * pool->weight[block];
        double pairs = pool->weight[block] * (total_weight - pool->weight_below[high] - own_above);
        sum += pairs;
        if (by_block) {
            by_block[block] += pairs;
            passed[block]++;
        }
    }
    return sum;
}

static double weight_of_pairs(const Pool *pool, size_t blocks)
{
    return (double)blocks * (double)(blocks - 1) / 2 * pool->block_weight * pool->block_weight;
}

double pool_rate(const Pool *pool, double threshold)
{
    if (pool->blocks < 2)
        return NAN;
    double rate = sweep(pool, threshold, NULL) / weight_of_pairs(pool, pool->blocks);
    return rate < 1e-15 ? 0 : MIN(rate, 1);
}

double pool_standard_error(const Pool *pool, double threshold)
{
    if (pool->blocks < 3)
        return NAN;
    g_autofree double *by_block = g_new0(double, pool->blocks);
    double blocks = (double)pool->blocks;
    double mean = 2 * sweep(pool, threshold, by_block) / blocks;
    double squares = 0;
    for (size_t i = 0; i < pool->blocks; i++)
        squares += (by_block[i] - mean) * (by_block[i] - mean);
    return sqrt((blocks - 1) * squares / blocks) / weight_of_pairs(pool, pool->blocks - 1);
}

double pool_noise_floor(const Pool *pool, double rate)
{
    if (pool->blocks < 2)
        return NAN;
    rate += 1e-9;
    if (pool_rate(pool, 0) <= rate)
        return 0;
    double low = 0;
    double high = exceedance_difference(pool->sorted[0].value, pool->sorted[pool->count - 1].value);
    while (high - low > 1e-5) {
        double middle = (low + high) / 2;
        if (pool_rate(pool, middle) <= rate)
            high = middle;
        else
            low = middle;
    }
    return high;
}
