/* The statistics of results that were recorded apart. */
#include <math.h>

#include "stats/significance.h"
#include "stats/steps.h"
#include "suites.h"

START_TEST(welch_gives_the_textbook_interval)
{
    const double first[] = {1, 2, 3};
    const double second[] = {5, 6, 7};
    MeanDifference test = welch_test((Sample){first, 3}, (Sample){second, 3}, 0, 0.05);
    ck_assert_double_eq_tol(test.high - test.estimate, 2.776445 * sqrt(2.0 / 3), 1e-5);
    ck_assert_double_eq_tol(test.p, 0.00805, 1e-5);
    MeanDifference lone = welch_test((Sample){first, 3}, (Sample){second, 1}, 0, 0.05);
    ck_assert_double_eq_tol(lone.high, 3 + 4.302653 * sqrt(4.0 / 3), 1e-5);
}
END_TEST

START_TEST(the_rank_test_counts_pairs_and_is_symmetric)
{
    enum { COUNT = 12 };
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    double values[2][COUNT];
    double wins = 0;
    for (int i = 0; i < 2 * COUNT; i++)
        values[i / COUNT][i % COUNT] = random_normal(random) + (i < COUNT ? 0 : _i);
    for (int i = 0; i < COUNT * COUNT; i++)
        wins += values[1][i / COUNT] > values[0][i % COUNT];
    double score = fmax(fabs(wins - COUNT * COUNT / 2.0) - 0.5, 0) / sqrt(COUNT * COUNT * (2 * COUNT + 1) / 12.0);
    for (int first = 0; first < 2; first++) {
        RankTest test = mann_whitney_test((Sample){values[first], COUNT}, (Sample){values[!first], COUNT});
        ck_assert_double_eq_tol(test.p, erfc(score / G_SQRT2), 1e-12);
        ck_assert_int_eq(test.separated, wins == COUNT * COUNT);
    }
}
END_TEST

START_TEST(a_discovery_may_be_carried_by_a_larger_p)
{
    ck_assert_double_eq(discovery_threshold((double[]){0.9, 0.02, 0.03, 0.021}, 4, 0.05), 0.03);
    ck_assert_double_eq(discovery_threshold((double[]){0.9, 0.04}, 2, 0.05), 0);
}
END_TEST

START_TEST(levels_cover_the_values_and_find_clear_steps)
{
    enum { COUNT = 90 };
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    const size_t cuts[] = {g_rand_int_range(random, 15, 35), g_rand_int_range(random, 50, 75)};
    double values[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        values[i] = 0.003 * random_normal(random) + (i >= cuts[0]) + (i >= cuts[1]) * (_i % 2 ? -1 : 3);
    g_autoptr(GArray) levels = steps_find_levels(values, COUNT, 0.02);
    ck_assert_uint_eq(levels->len, 3);
    for (guint i = 0; i < levels->len; i++) {
        ck_assert_uint_eq(g_array_index(levels, Level, i).start, i > 0 ? cuts[i - 1] : 0);
        ck_assert_uint_eq(g_array_index(levels, Level, i).end, i < 2 ? cuts[i] : COUNT);
    }
}
END_TEST

START_TEST(noise_seldom_has_a_step)
{
    enum { COUNT = 30, TRIALS = 1000 };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int found = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        double values[COUNT];
        for (int i = 0; i < COUNT; i++)
            values[i] = round(exp(random_normal(random)) * (trial % 2 ? 1 : 1000));
        g_autoptr(GArray) levels = steps_find_levels(values, COUNT, 0);
        found += levels->len > 1;
    }
    ck_assert_int_le(found, TRIALS / 50);
}
END_TEST

void add_apart_tests(TCase *tests)
{
    tcase_add_test(tests, welch_gives_the_textbook_interval);
    tcase_add_loop_test(tests, the_rank_test_counts_pairs_and_is_symmetric, 0, 8);
    tcase_add_test(tests, a_discovery_may_be_carried_by_a_larger_p);
    tcase_add_loop_test(tests, levels_cover_the_values_and_find_clear_steps, 0, 40);
    tcase_add_test(tests, noise_seldom_has_a_step);
}
