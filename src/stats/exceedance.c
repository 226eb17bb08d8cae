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

/* D(a, b) exceeds THRESHOLD exactly when b is over a times this. */
static double reach_of(double threshold)
{
    double half = threshold * TIE / 2;
    return half < 1 ? (1 + half) / (1 - half) : INFINITY;
}

/* Zero times an infinite reach is NaN, for which MIN gives its second. */
static inline gboolean is_within_reach(const Pool *pool, size_t low, size_t high, double reach)
{
    return pool->sorted[high].value <= MIN(pool->sorted[low].value * reach, G_MAXDOUBLE);
}

/* The weight of a window's pairs with other blocks' windows from HIGH on. REACHED of its own BLOCK's lie below. */
static inline double pairs_above(const Pool *pool, size_t block, guint32 reached, size_t high)
{
    double own_above = pool->block_weight - reached * pool->weight[block];
    return pool->weight[block] * (pool->weight_below[pool->count] - pool->weight_below[high] - own_above);
}

/* Sums the weight of the pairs of windows from distinct blocks that exceed THRESHOLD. If BY_BLOCK is not NULL, each
 * pair's weight is also added there for both of its blocks. */
static inline double sweep(const Pool *pool, double threshold, double *by_block)
{
    double reach = reach_of(threshold);
    const Tagged *sorted = pool->sorted;
    g_autofree guint32 *reached = g_new0(guint32, 2 * pool->blocks + 1);
    guint32 *passed = reached + pool->blocks;
    double sum = 0;
    for (size_t low = 0, high = 0; low < pool->count; low++) {
        for (; is_within_reach(pool, low, high, reach); high++) {
            size_t block = sorted[high].tag;
            reached[block]++;
            if (by_block)
                by_block[block] +=
                    pool->weight[block] * (pool->weight_below[low] - passed[block] * pool->weight[block]);
        }
        if (high == pool->count)
            break;
        size_t block = sorted[low].tag;
        double pairs = pairs_above(pool, block, reached[block], high);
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

static double rate_of(const Pool *pool, double sum)
{
    if (pool->blocks < 2)
        return NAN;
    double rate = sum / weight_of_pairs(pool, pool->blocks);
    return rate < 1e-15 ? 0 : MIN(rate, 1);
}

double pool_rate(const Pool *pool, double threshold)
{
    return rate_of(pool, sweep(pool, threshold, NULL));
}

/* A sweep that moves one of its two places at each step, with no branch to mispredict. Alone it is slower, as each
 * step waits for the one before; three together take half as long as three plain sweeps. */
typedef struct {
    double reach;
    guint32 *reached;
    size_t low, high;
    double sum;
} Lane;

static inline void lane_step(const Pool *pool, Lane *lane)
{
    size_t is_near = is_within_reach(pool, lane->low, lane->high, lane->reach);
    size_t block = pool->sorted[lane->low + is_near * (lane->high - lane->low)].tag;
    lane->sum += (int)(1 - is_near) * pairs_above(pool, block, lane->reached[block], lane->high);
    lane->reached[block] += is_near;
    lane->high += is_near;
    lane->low += 1 - is_near;
}

static void three_rates(const Pool *pool, const double thresholds[3], double rates[3])
{
    g_autofree guint32 *reached = g_new0(guint32, 3 * pool->blocks + 1);
    Lane first = {reach_of(thresholds[0]), .reached = reached};
    Lane second = {reach_of(thresholds[1]), .reached = reached + pool->blocks};
    Lane third = {reach_of(thresholds[2]), .reached = reached + 2 * pool->blocks};
    for (size_t step = 0; step < 2 * pool->count; step++) {
        lane_step(pool, &first);
        lane_step(pool, &second);
        lane_step(pool, &third);
    }
    rates[0] = rate_of(pool, first.sum);
    rates[1] = rate_of(pool, second.sum);
    rates[2] = rate_of(pool, third.sum);
}

void pool_rates(const Pool *pool, const double *thresholds, size_t count, double *rates)
{
    size_t i = 0;
    for (; i + 3 <= count; i += 3)
        three_rates(pool, thresholds + i, rates + i);
    for (; i < count; i++)
        rates[i] = pool_rate(pool, thresholds[i]);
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
