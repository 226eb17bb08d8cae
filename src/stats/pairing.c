#include "stats/pairing.h"

#include "base/random.h"
#include "stats/exceedance.h"
#include "stats/sort.h"

const char *const pairing_names[] = {"cross-block", "adjacent", "within-execution", "random-split", NULL};

typedef struct {
    size_t first, size;   /* a stretch of Pairs.blocks */
    double pairs_through; /* in this set and all before it */
} Set;

struct Pairs {
    const Ragged *windows;
    size_t *blocks;
    Set *sets;
    size_t set_count;
    double total;
};

static double pairs_among(size_t blocks)
{
    return (double)blocks * (double)(blocks - 1) / 2;
}

static void add_set(Pairs *pairs, size_t first, size_t size)
{
    if (size < 2)
        return;
    pairs->total += pairs_among(size);
    pairs->sets[pairs->set_count++] = (Set){first, size, pairs->total};
}

static void add_executions(Pairs *pairs, const double *executions, size_t count)
{
    g_autofree Tagged *sorted = sort_with_positions(executions, count);
    for (size_t i = 0, first = 0; i < count; i++) {
        pairs->blocks[i] = sorted[i].tag;
        if (i + 1 == count || sorted[i + 1].value != sorted[i].value) {
            add_set(pairs, first, i + 1 - first);
            first = i + 1;
        }
    }
}

Pairs *pairs_new(const Ragged *windows, Pairing pairing, const double *executions)
{
    Pairs *pairs = g_new0(Pairs, 1);
    pairs->windows = windows;
    pairs->blocks = g_new(size_t, windows->count + 1);
    pairs->sets = g_new(Set, windows->count + 1);
    for (size_t i = 0; i < windows->count; i++)
        pairs->blocks[i] = i;
    if (pairing == PAIRING_CROSS_BLOCK)
        add_set(pairs, 0, windows->count);
    else if (pairing == PAIRING_WITHIN_EXECUTION)
        add_executions(pairs, executions, windows->count);
    else
        for (size_t i = 0; i + 1 < windows->count; i++)
            add_set(pairs, i, 2);
    return pairs;
}

void pairs_free(Pairs *pairs)
{
    g_free(pairs->blocks);
    g_free(pairs->sets);
    g_free(pairs);
}

gboolean pairs_exist(const Pairs *pairs)
{
    return pairs->set_count > 0;
}

void pairs_rates(const Pairs *pairs, const double *thresholds, size_t count, double *rates)
{
    g_autofree double *own = g_new(double, count + 1);
    for (size_t i = 0; i < count; i++)
        rates[i] = 0;
    for (const Set *set = pairs->sets; set < pairs->sets + pairs->set_count; set++) {
        g_autoptr(Pool) pool = pool_new(pairs->windows, pairs->blocks + set->first, set->size);
        pool_rates(pool, thresholds, count, own);
        for (size_t i = 0; i < count; i++)
            rates[i] += own[i] * (pairs_among(set->size) / pairs->total);
    }
}

static const Set *draw_set(const Pairs *pairs, GRand *random)
{
    double pick = g_rand_double(random) * pairs->total;
    size_t low = 0;
    for (size_t high = pairs->set_count - 1; low < high;) {
        size_t middle = (low + high) / 2;
        if (pairs->sets[middle].pairs_through > pick)
            high = middle;
        else
            low = middle + 1;
    }
    return &pairs->sets[low];
}

Draw pairs_draw(const Pairs *pairs, GRand *random)
{
    const Set *set = draw_set(pairs, random);
    size_t first = random_below(random, set->size);
    size_t second = (first + 1 + random_below(random, set->size - 1)) % set->size;
    Draw draw = {.block = {pairs->blocks[set->first + first], pairs->blocks[set->first + second]}};
    for (int side = 0; side < 2; side++) {
        draw.window[side] = random_below(random, ragged_length(pairs->windows, draw.block[side]));
        draw.estimate[side] = ragged_block(pairs->windows, draw.block[side])[draw.window[side]];
    }
    draw.difference = exceedance_difference(draw.estimate[0], draw.estimate[1]);
    return draw;
}

gboolean pairing_split_draws(const double *values, size_t count, Rule rule, gboolean higher_is_better, size_t size,
                             GRand *random, double *differences, size_t draws)
{
    if (size == 0 || count < 2 * size)
        return FALSE;
    g_autofree double *deck = g_memdup2(values, count * sizeof *values);
    for (size_t draw = 0; draw < draws; draw++) {
        for (size_t i = 0; i < 2 * size; i++) {
            size_t j = i + random_below(random, count - i);
            double dealt = deck[j];
            deck[j] = deck[i];
            deck[i] = dealt;
        }
        differences[draw] = exceedance_difference(rule_reduce(rule, higher_is_better, deck, size),
                                                  rule_reduce(rule, higher_is_better, deck + size, size));
    }
    return TRUE;
}

double pairing_drawn_rate(const double *differences, size_t draws, double threshold)
{
    size_t exceeding = 0;
    for (size_t i = 0; i < draws; i++)
        exceeding += exceedance_exceeds(differences[i], threshold);
    return (double)exceeding / (double)draws;
}
