/* Properties of the exact rate, over seeded ragged blocks that are smooth, full of ties, or mostly zero. */
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "stats/exceedance.h"
#include "stats/pairing.h"
#include "stats/sort.h"
#include "suites.h"

enum { SEEDS = 24, MOST_LENGTH = 25 };

static Ragged *random_blocks(int seed, double scale)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    size_t count = g_rand_int_range(random, 4, 12);
    Ragged *blocks = ragged_new(count, count * MOST_LENGTH);
    for (size_t block = 0; block < count; block++) {
        size_t length = g_rand_int_range(random, block < 3 ? 6 : 1, MOST_LENGTH);
        double level = 100 * exp(0.1 * random_normal(random));
        for (size_t i = 0; i < length; i++) {
            double value = level * exp(0.1 * random_normal(random));
            const double kinds[] = {value, round(value / 10), MAX(round(value / 10) - 10, 0)};
            ragged_end(blocks)[i] = scale * kinds[seed % 3];
        }
        ragged_close_block(blocks, length, block);
    }
    return blocks;
}

static Rule rule_for(int seed)
{
    static const Rule rules[] = {{RULE_MEAN, 1},   {RULE_MEAN, 5},  {RULE_MEDIAN, 4},
                                 {RULE_MEDIAN, 5}, {RULE_BEST, 3},  {RULE_MEAN, RULE_WHOLE_BLOCK},
                                 {RULE_BEST, 6},   {RULE_MEDIAN, 2}};
    return rules[seed / 3];
}

static Ragged *random_windows(int seed, double scale)
{
    g_autoptr(Ragged) blocks = random_blocks(seed, scale);
    return rule_windows(rule_for(seed), FALSE, blocks);
}

static double rate_by_brute_force(const Ragged *windows, double threshold, size_t without)
{
    double sum = 0;
    double pairs = 0;
    for (size_t a = 0; a < windows->count; a++) {
        for (size_t b = a + 1; b < windows->count && a != without; b++) {
            size_t count = b == without ? 0 : ragged_length(windows, a) * ragged_length(windows, b);
            for (size_t i = 0; i < count; i++)
                sum +=
                    exceedance_exceeds(exceedance_difference(ragged_block(windows, a)[i % ragged_length(windows, a)],
                                                             ragged_block(windows, b)[i / ragged_length(windows, a)]),
                                       threshold) /
                    (double)count;
            pairs += count > 0;
        }
    }
    return sum / pairs;
}

START_TEST(windows_match_their_definition)
{
    g_autoptr(Ragged) blocks = random_blocks(_i, 1);
    Rule rule = rule_for(_i);
    for (gboolean higher = FALSE; higher <= TRUE; higher++) {
        g_autoptr(Ragged) windows = rule_windows(rule, higher, blocks);
        for (size_t block = 0; block < windows->count; block++) {
            size_t length = ragged_length(blocks, windows->origin[block]);
            size_t size = rule.size ? rule.size : length;
            ck_assert_uint_eq(ragged_length(windows, block), length - size + 1);
            for (size_t i = 0; i + size <= length; i++)
                ck_assert_double_eq_tol(
                    ragged_block(windows, block)[i],
                    rule_reduce(rule, higher, ragged_block(blocks, windows->origin[block]) + i, size), 1e-9);
        }
    }
}
END_TEST

START_TEST(rate_and_its_error_match_brute_force)
{
    g_autoptr(Ragged) windows = random_windows(_i, 1);
    g_autoptr(Pool) pool = pool_new(windows, NULL, windows->count);
    static const double thresholds[] = {0.01, 0.1, 0.2, 2.0 / 3, 2};
    double first[4];
    double last[3];
    pool_rates(pool, thresholds, G_N_ELEMENTS(first), first);
    pool_rates(pool, thresholds + 2, G_N_ELEMENTS(last), last);
    for (size_t i = 0; i < G_N_ELEMENTS(thresholds); i++) {
        ck_assert_double_eq(i < 2 ? first[i] : last[i - 2], pool_rate(pool, thresholds[i]));
        double left_out[16];
        for (size_t block = 0; block < windows->count; block++)
            left_out[block] = rate_by_brute_force(windows, thresholds[i], block);
        double n = (double)windows->count;
        ck_assert_double_eq_tol(pool_rate(pool, thresholds[i]), rate_by_brute_force(windows, thresholds[i], G_MAXSIZE),
                                1e-10);
        ck_assert_double_eq_tol(pool_standard_error(pool, thresholds[i]),
                                sqrt((n - 1) / n * gsl_stats_tss(left_out, 1, windows->count)), 1e-9);
    }
}
END_TEST

START_TEST(rate_never_rises_and_ignores_scale)
{
    g_autoptr(Ragged) windows = random_windows(_i, 1);
    g_autoptr(Ragged) scaled = random_windows(_i, 1234.567);
    g_autoptr(Pool) pool = pool_new(windows, NULL, windows->count);
    g_autoptr(Pool) scaled_pool = pool_new(scaled, NULL, scaled->count);
    double previous = 1;
    for (int percent = 1; percent <= 200; percent++) {
        double rate = pool_rate(pool, percent / 100.0);
        ck_assert_double_le(rate, previous + 1e-12);
        ck_assert_double_eq_tol(rate, pool_rate(scaled_pool, percent / 100.0), 1e-10);
        previous = rate;
    }
    double floor = pool_noise_floor(pool, 0.05);
    ck_assert_double_le(pool_rate(pool, floor), 0.05 + 1e-9);
    ck_assert(floor == 0 || pool_rate(pool, floor - 1e-4) > 0.05);
}
END_TEST

START_TEST(draws_land_within_their_sampling_error)
{
    enum { DRAWS = 5000 };
    g_autoptr(Ragged) windows = random_windows(_i, 1);
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    double executions[16];
    for (size_t i = 0; i < windows->count; i++)
        executions[i] = (double)(i % 2);
    for (Pairing pairing = 0; pairing < PAIRING_RANDOM_SPLIT; pairing++) {
        g_autoptr(Pairs) pairs = pairs_new(windows, pairing, executions);
        double exact = 0;
        double differences[DRAWS];
        pairs_rates(pairs, &(double){0.1}, 1, &exact);
        for (int i = 0; i < DRAWS; i++)
            differences[i] = pairs_draw(pairs, random).difference;
        ck_assert_double_eq_tol(pairing_drawn_rate(differences, DRAWS, 0.1), exact,
                                4 * sqrt(exact * (1 - exact) / DRAWS) + 1e-3);
    }
}
END_TEST

START_TEST(equality_does_not_exceed)
{
    g_autoptr(Ragged) windows = ragged_new(2, 2);
    for (int i = 0; i < 2; i++) {
        *ragged_end(windows) = i ? 0.21 : 0.19;
        ragged_close_block(windows, 1, i);
    }
    g_autoptr(Pool) pool = pool_new(windows, NULL, 2);
    ck_assert_double_eq(pool_rate(pool, 0.1), 0);
    ck_assert_double_eq(pool_rate(pool, 0.0999), 1);
}
END_TEST

START_TEST(sorting_is_stable_for_any_spread)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    size_t count = (size_t)1 << (2 * _i + 2);
    g_autofree double *values = g_new(double, count);
    for (size_t i = 0; i < count; i++) {
        const double kinds[] = {0, 1e9 + g_rand_int_range(random, 0, 5), random_normal(random),
                                exp(50 * random_normal(random))};
        values[i] = kinds[g_rand_int_range(random, 0, 4)];
    }
    g_autofree Tagged *sorted = sort_with_positions(values, count);
    gboolean right = TRUE;
    for (size_t i = 1; i < count; i++)
        right = right && values[sorted[i].tag] == sorted[i].value &&
                (sorted[i - 1].value < sorted[i].value ||
                 (sorted[i - 1].value == sorted[i].value && sorted[i - 1].tag < sorted[i].tag));
    ck_assert(right);
}
END_TEST

void add_exceedance_tests(TCase *tests)
{
    tcase_add_loop_test(tests, windows_match_their_definition, 0, SEEDS);
    tcase_add_loop_test(tests, rate_and_its_error_match_brute_force, 0, SEEDS);
    tcase_add_loop_test(tests, rate_never_rises_and_ignores_scale, 0, SEEDS);
    tcase_add_loop_test(tests, draws_land_within_their_sampling_error, 0, SEEDS);
    tcase_add_test(tests, equality_does_not_exceed);
    tcase_add_loop_test(tests, sorting_is_stable_for_any_spread, 0, 8);
}
