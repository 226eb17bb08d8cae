#include "audit/pairs.h"
#include "report/figure.h"
#include "stats/sequential.h"
#include "stats/spread.h"
#include "suites.h"

START_TEST(spread_is_the_mean_gap_and_its_shares_add_up)
{
    enum { COUNT = 40 };
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    double first[COUNT];
    double second[COUNT];
    double totals[COUNT];
    double gaps = 0;
    for (int i = 0; i < COUNT; i++) {
        first[i] = round(3 * random_normal(random));
        second[i] = round(exp(random_normal(random)));
        totals[i] = first[i] + second[i];
        for (int j = 0; j < i; j++)
            gaps += fabs(totals[i] - totals[j]);
    }
    ck_assert_double_eq_tol(spread_of(totals, COUNT), 2 * gaps / (COUNT * (COUNT - 1)), 1e-12);
    ck_assert_double_eq_tol(spread_share(first, totals, COUNT) + spread_share(second, totals, COUNT), 1, 1e-12);
}
END_TEST

/* Spells of load, some rounds long, slow a third of the runs; a remedy scales all of the noise. */
static Gain gain_under_bursts(GRand *random, double scale, double alpha)
{
    enum { ROUNDS = 40 };
    g_autoptr(GArray) plain = g_array_new(FALSE, FALSE, sizeof(Dated));
    g_autoptr(GArray) remedied = g_array_new(FALSE, FALSE, sizeof(Dated));
    gboolean busy = FALSE;
    for (int round = 0; round < ROUNDS; round++) {
        for (int turn = 0; turn < 3; turn++) {
            busy = g_rand_double(random) < (busy ? 0.6 : 0.2);
            double noise = 0.02 * random_normal(random) + (busy ? 0.7 * g_rand_double(random) : 0);
            g_array_append_vals(turn ? plain : remedied, &(Dated){turn ? noise : scale * noise, round}, 1);
        }
    }
    return spread_gain(plain, remedied, ROUNDS, alpha);
}

START_TEST(a_gain_is_seldom_shown_by_chance_and_a_real_one_is)
{
    enum { TRIALS = 1000 };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int false_gains = 0;
    int found = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        false_gains += gain_under_bursts(random, 1, 0.05).low > 0;
        found += gain_under_bursts(random, 0.25, 0.05 / 8).low > 0;
    }
    ck_assert_int_le(false_gains, TRIALS / 40);
    ck_assert_int_ge(found, TRIALS * 9 / 10);
}
END_TEST

static double noisy_run(GRand *random, gboolean heavy_tail)
{
    double slow_spell = heavy_tail && g_rand_double(random) < 0.1 ? 0.3 * g_rand_double(random) : 0;
    return 1e7 * exp(0.03 * random_normal(random) + slow_spell);
}

START_TEST(pairs_find_the_difference_that_they_are_said_to_resolve)
{
    enum { RUNS = 2000, TRIALS = 200 };
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    g_autoptr(Study) study = study_new();
    Series *series = study_series(study, (Identity){"", "", "job", 0, "", "", "", "", ""});
    series->is_command = TRUE;
    Block *block = block_new(COLUMN_BIT(COLUMN_WALL), RUNS);
    g_ptr_array_add(series->blocks, block);
    for (int i = 0; i < RUNS; i++)
        block_add(block, (double[COLUMN_COUNT]){[COLUMN_WALL] = noisy_run(random, _i)});
    PairNoise noise = pair_noise_of(study->series);
    double difference = pair_noise_resolves(noise, 5);
    ck_assert_double_eq_tol(pair_noise_seconds(noise, difference), 5, 1);

    int found = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        g_auto(Sequence) sequence;
        sequence_init(&sequence);
        for (int round = 0; round < 5 / noise.seconds; round++) {
            double a = noisy_run(random, _i);
            sequence_add(&sequence, a, (1 + difference) * noisy_run(random, _i));
        }
        Evidence evidence =
            sequence_evidence(&sequence, &(StoppingRule){.alpha = 0.05, .total_share = 0.2, .stall = 4});
        found += evidence.low > 0 && evidence.total.change > 0;
    }
    ck_assert_int_ge(found, TRIALS * 8 / 10);
    ck_assert_int_lt(found, TRIALS);
}
END_TEST

START_TEST(ticks_are_round_and_hold_zero)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    double scale = pow(10, g_rand_int_range(random, -3, 9));
    double low = -scale * g_rand_double(random);
    double high = scale * (0.1 + g_rand_double(random));
    g_autoptr(GArray) ticks = figure_ticks(low, high, 6, UNIT_PLAIN, FALSE);
    gboolean has_zero = FALSE;
    for (guint i = 0; i < ticks->len; i++) {
        double tick = g_array_index(ticks, double, i);
        has_zero = has_zero || tick == 0;
        ck_assert(tick >= low && tick <= high);
        ck_assert_double_eq_tol(tick / scale * 200, round(tick / scale * 200), 1e-6);
    }
    ck_assert(has_zero && ticks->len >= 2 && ticks->len <= 6);
}
END_TEST

void add_spread_tests(TCase *tests)
{
    tcase_add_loop_test(tests, spread_is_the_mean_gap_and_its_shares_add_up, 0, 5);
    tcase_add_test(tests, a_gain_is_seldom_shown_by_chance_and_a_real_one_is);
    tcase_add_loop_test(tests, pairs_find_the_difference_that_they_are_said_to_resolve, 0, 2);
    tcase_add_loop_test(tests, ticks_are_round_and_hold_zero, 0, 20);
}
