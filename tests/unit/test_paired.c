/* The paired designs' intervals, and seeded simulations of the sequential one on a simulated clock. */
#include <math.h>

#include "base/doubles.h"
#include "compare/duet.h"
#include "plan/preset.h"
#include "stats/sequential.h"
#include "suites.h"

START_TEST(sign_intervals_have_their_ranks)
{
    double values[24];
    for (int i = 0; i < 24; i++)
        values[i] = 24 - i;
    Interval interval = interval_fixed(values, 24, 0.05);
    ck_assert(interval.k == 7 && interval.low == 7 && interval.high == 18);
    ck_assert_double_eq_tol(interval.coverage, 0.9773, 1e-4);
    ck_assert_uint_eq(interval_fixed(values, 22, 0.05).k, 6);
    ck_assert_double_eq_tol(interval_fixed(values, 6, 0.05).coverage, 0.969, 1e-3);
    ck_assert_uint_eq(interval_fixed(values, 5, 0.05).k, 0);
    /* Tables of the signed-rank test give 81 as the two-sided 5% critical value at n = 24. */
    ck_assert_uint_eq(interval_hodges_lehmann(values, 24, 0.05).k, 82);
}
END_TEST

START_TEST(ties_and_zeros_stay_in)
{
    double values[24] = {0};
    Interval zeros = interval_fixed(values, 24, 0.05);
    ck_assert_int_eq(interval_call(&zeros, 0), CALL_UNRESOLVED);
    ck_assert_int_eq(interval_call(&zeros, 1), CALL_EQUIVALENT);
    for (int i = 0; i < 24; i++)
        values[i] = 3;
    Interval equal = interval_fixed(values, 24, 0.05);
    ck_assert(equal.low == 3 && equal.high == 3);
    ck_assert_int_eq(interval_call(&equal, 3), CALL_SLOWER);
    ck_assert_int_eq(interval_call(&equal, 4), CALL_EQUIVALENT);
}
END_TEST

START_TEST(the_martingale_has_its_ranks)
{
    static const size_t expected[][2] = {{0, 0}, {8, 0}, {9, 1}, {24, 5}, {100, 35}, {1000, 447}};
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++)
        ck_assert_uint_eq(interval_sequential_rank(expected[i][0], 0.05), expected[i][1]);
    size_t far = interval_sequential_rank(100000, 0.05);
    ck_assert(far > 49300 && far < 49450);
}
END_TEST

typedef enum {
    NOISE_PLAIN,
    NOISE_DRIFT,
    NOISE_AUTOCORRELATED,
    NOISE_TIES,
    NOISE_HEAVY,
    NOISE_COUNT,
    NOISE_REPLAY
} Noise;

typedef struct {
    Noise noise;
    double seconds;            /* of a run of A */
    double factor, slow_share; /* B takes FACTOR times as long, and SLOW_FACTOR times that in this share of its runs */
    GRand *random;
    const GArray *trace;
    double state;
    guint runs;
    double slow_factor;
} Machine;

static double next_run(Machine *machine)
{
    double normal = random_normal(machine->random);
    machine->runs++;
    machine->state = 0.95 * machine->state + 0.03 * normal;
    switch (machine->noise) {
    case NOISE_DRIFT: return machine->seconds * (1 + 0.002 * machine->runs) * exp(0.01 * normal);
    case NOISE_AUTOCORRELATED: return machine->seconds * exp(machine->state);
    case NOISE_TIES: return machine->seconds * round(20 + 0.6 * normal) / 20;
    case NOISE_HEAVY: return machine->seconds * (1 + 0.01 / pow(1 - g_rand_double(machine->random), 0.9));
    case NOISE_REPLAY: return g_array_index(machine->trace, double, machine->runs % machine->trace->len);
    default: return machine->seconds * exp(0.03 * normal);
    }
}

typedef struct {
    Call call;
    Proof proof;
    gboolean ever_excluded_zero, total_ever_excluded_zero;
    double seconds;
} Result;

static Result simulate(Machine *machine, const StoppingRule *rule)
{
    g_auto(Sequence) sequence;
    sequence_init(&sequence);
    Result result = {0};
    Evidence evidence;
    do {
        double times[2];
        int first = g_rand_boolean(machine->random);
        times[first] = next_run(machine);
        times[!first] = next_run(machine);
        times[1] *= machine->factor * (g_rand_double(machine->random) < machine->slow_share ? machine->slow_factor : 1);
        sequence_add(&sequence, times[0], times[1]);
        result.seconds += times[0] + times[1];
        evidence = sequence_evidence(&sequence, rule);
        result.ever_excluded_zero = result.ever_excluded_zero || evidence.low > 0 || evidence.high < 0;
        if (evidence.total.low > 0 || evidence.total.high < 0)
            result.total_ever_excluded_zero = TRUE;
    } while (!sequential_settled(&evidence, rule, result.seconds) &&
             !sequential_spent(evidence.blocks, rule, result.seconds));
    gboolean spent = !sequential_settled(&evidence, rule, result.seconds);
    Judgement judgement = sequential_judge(&evidence, rule, result.seconds, spent);
    result.call = judgement.call;
    result.proof = judgement.proof;
    return result;
}

static StoppingRule shipped_rule(void)
{
    g_autoptr(Plan) plan = plan_new(NULL);
    ck_assert(plan_take_defaults(plan, "compare", NULL));
    return plan->compare.stop;
}

enum { TRIALS = 500 };

START_TEST(identical_variants_are_seldom_called_different_at_any_look)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    StoppingRule rule = shipped_rule();
    rule.margin = 0; /* so that nothing but the interval stands between noise and a verdict */
    rule.proof_blocks = 1;
    int wrong = 0;
    int wrong_in_total = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        Result result = simulate(&(Machine){_i, 0.05, 1, 0, .random = random}, &rule);
        wrong += result.ever_excluded_zero;
        wrong_in_total += result.total_ever_excluded_zero;
    }
    ck_assert_int_le(wrong_in_total, TRIALS / 100);
    ck_assert_int_le(wrong, TRIALS * 5 / 100);
}
END_TEST

/* The ends were found by scanning the formula's own sums, block by block, over a fine grid of ratios. */
START_TEST(the_total_has_its_interval)
{
    Totals totals = {0};
    totals_add(&totals, 10, 12);
    TotalChange first = totals_change(&totals, 0.01);
    ck_assert(first.low == -1 && isinf(first.high));
    for (int block = 1; block < 100; block++)
        totals_add(&totals, 10 + block % 3, 12 + block % 7);
    TotalChange change = totals_change(&totals, 0.01);
    ck_assert_double_eq_tol(change.change, 1495.0 / 1099 - 1, 1e-12);
    ck_assert_double_eq_tol(change.low, 0.27354, 1e-4);
    ck_assert_double_eq_tol(change.high, 0.44972, 1e-4);
}
END_TEST

START_TEST(a_variant_that_has_stalled_wins_nothing_early)
{
    StoppingRule rule = shipped_rule();
    g_auto(Sequence) sequence;
    sequence_init(&sequence);
    for (int block = 0; block < 60; block++)
        sequence_add(&sequence, 100, block == 7 ? 1000 : 70);
    Evidence evidence = sequence_evidence(&sequence, &rule);
    ck_assert(evidence.stalls[SIDE_A].count == 0 && evidence.stalls[SIDE_B].count == 1);
    ck_assert_double_eq(evidence.stalls[SIDE_B].median, 1000);
    ck_assert(!sequential_settled(&evidence, &rule, 1));
    ck_assert_int_eq(sequential_judge(&evidence, &rule, 1, TRUE).call, CALL_UNRESOLVED);
    ck_assert_int_eq(sequential_judge(&evidence, &rule, rule.least_time, FALSE).call, CALL_FASTER);
    rule.requirement = REQUIRE_NOT_SLOWER;
    ck_assert_int_eq(sequential_judge(&evidence, &rule, 1, TRUE).proof, PROOF_UNDECIDED);
}
END_TEST

START_TEST(an_early_difference_needs_stronger_evidence)
{
    StoppingRule rule = shipped_rule();
    g_auto(Sequence) sequence;
    sequence_init(&sequence);
    for (int block = 0; block < 60; block++)
        sequence_add(&sequence, 100, block < 18 ? 90 : 105);
    Evidence evidence = sequence_evidence(&sequence, &rule);
    ck_assert(evidence.low > 0 && !sequential_settled(&evidence, &rule, 1));
    ck_assert_int_eq(sequential_judge(&evidence, &rule, 1, FALSE).call, CALL_UNRESOLVED);
    ck_assert_int_eq(sequential_judge(&evidence, &rule, 1, TRUE).call, CALL_SLOWER);
    ck_assert(sequential_settled(&evidence, &rule, rule.least_time));
    for (int block = 0; block < 8; block++)
        sequence_add(&sequence, 100, 105);
    evidence = sequence_evidence(&sequence, &rule);
    ck_assert(sequential_settled(&evidence, &rule, 1));
}
END_TEST

/* So noisy that the margin protects nothing, as with most real programs on a shared host. */
START_TEST(identical_noisy_variants_are_seldom_called_different)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(11);
    StoppingRule rule = shipped_rule();
    rule.margin = 0.002;
    rule.budget = 10;
    int wrong = 0;
    for (int trial = 0; trial < 2 * TRIALS; trial++) {
        Call call = simulate(&(Machine){NOISE_PLAIN, 0.01, 1, 0, .random = random}, &rule).call;
        wrong += call == CALL_FASTER || call == CALL_SLOWER;
    }
    ck_assert_int_le(wrong, 2 * TRIALS * 15 / 1000);
}
END_TEST

START_TEST(a_usually_faster_variant_that_stalls_is_slower_in_total)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    StoppingRule rule = shipped_rule();
    int calls[CALL_VOID] = {0};
    for (int trial = 0; trial < TRIALS; trial++)
        calls[simulate(&(Machine){NOISE_PLAIN, 0.01, 0.7, 0.1, .random = random, .slow_factor = 14}, &rule).call]++;
    ck_assert_int_le(calls[CALL_FASTER], TRIALS / 100);
    ck_assert_int_ge(calls[CALL_SLOWER], TRIALS * 95 / 100);
}
END_TEST

START_TEST(a_sometimes_slow_variant_is_not_equivalent)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    StoppingRule rule = shipped_rule();
    int wrong = 0;
    for (int trial = 0; trial < TRIALS; trial++)
        wrong +=
            simulate(&(Machine){_i, 0.05, 1, 0.2, .random = random, .slow_factor = 3}, &rule).call == CALL_EQUIVALENT;
    ck_assert_int_lt(wrong, TRIALS * 2 / 100);
}
END_TEST

START_TEST(an_unchanged_program_is_not_refuted)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    StoppingRule rule = shipped_rule();
    rule.requirement = REQUIRE_NOT_SLOWER;
    int wrong = 0;
    for (int trial = 0; trial < TRIALS; trial++)
        wrong +=
            simulate(&(Machine){_i % NOISE_COUNT, _i < NOISE_COUNT ? 0.05 : 1, 1, 0, .random = random}, &rule).proof ==
            PROOF_REFUTED;
    ck_assert_int_lt(wrong, TRIALS * 2 / 100);
}
END_TEST

START_TEST(a_replay_of_bursty_load_is_judged_right_and_soon)
{
    g_autofree char *text = NULL;
    ck_assert(g_file_get_contents(FIXTURES "/trace-bursty.csv", &text, NULL, NULL));
    g_autoptr(GArray) trace = g_array_new(FALSE, FALSE, sizeof(double));
    for (char *at = strchr(text, '\n'); at && at[1]; at = strchr(at + 1, '\n'))
        g_array_append_vals(trace, &(double){g_ascii_strtod(at, NULL) / 1e9}, 1);
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    StoppingRule rule = shipped_rule();
    int wrong = 0;
    int right = 0;
    int soon = 0;
    for (int trial = 0; trial < 2 * TRIALS; trial++) {
        Machine machine = {NOISE_REPLAY,
                           0,
                           trial % 2 ? 1.02 : 1,
                           0,
                           random,
                           trace,
                           0,
                           g_rand_int_range(random, 0, (int)trace->len),
                           1};
        Result result = simulate(&machine, &rule);
        wrong += machine.factor == 1 && (result.call == CALL_FASTER || result.call == CALL_SLOWER);
        right += machine.factor > 1 && result.call == CALL_SLOWER;
        soon += machine.factor > 1 && result.seconds < 1.5;
    }
    ck_assert_int_le(wrong, TRIALS / 100);
    ck_assert_int_ge(right, TRIALS * 95 / 100);
    ck_assert_int_ge(soon, TRIALS * 70 / 100);
}
END_TEST

START_TEST(a_side_that_always_ends_sooner_spoils_a_duet)
{
    const char *const labels[] = {"old", "new"};
    g_autoptr(GArray) by_chance = doubles_new();
    g_autoptr(GArray) by_threads = doubles_new();
    for (int round = 0; round < 20; round++) {
        g_array_append_vals(by_chance, &(double){round % 2 ? 0.5 : -0.5}, 1);
        g_array_append_vals(by_threads, &(double){round % 10 ? -0.29 : 0}, 1);
    }
    ck_assert_ptr_null(duet_uneven_shares(by_chance, labels));
    g_autofree char *objection = duet_uneven_shares(by_threads, labels);
    ck_assert(g_str_has_prefix(objection, "new takes more"));
}
END_TEST

void add_paired_tests(TCase *tests)
{
    tcase_add_test(tests, sign_intervals_have_their_ranks);
    tcase_add_test(tests, ties_and_zeros_stay_in);
    tcase_add_test(tests, the_martingale_has_its_ranks);
    tcase_add_loop_test(tests, identical_variants_are_seldom_called_different_at_any_look, 0, NOISE_COUNT);
    tcase_add_test(tests, the_total_has_its_interval);
    tcase_add_test(tests, a_variant_that_has_stalled_wins_nothing_early);
    tcase_add_test(tests, an_early_difference_needs_stronger_evidence);
    tcase_add_test(tests, identical_noisy_variants_are_seldom_called_different);
    tcase_add_test(tests, a_usually_faster_variant_that_stalls_is_slower_in_total);
    tcase_add_loop_test(tests, a_sometimes_slow_variant_is_not_equivalent, 0, NOISE_COUNT);
    tcase_add_loop_test(tests, an_unchanged_program_is_not_refuted, 0, 2 * NOISE_COUNT);
    tcase_add_test(tests, a_replay_of_bursty_load_is_judged_right_and_soon);
    tcase_add_test(tests, a_side_that_always_ends_sooner_spoils_a_duet);
}
