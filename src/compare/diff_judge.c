/* The rules by which a row of a diff is called changed. */
#include "base/doubles.h"
#include "base/each.h"
#include "compare/diff.h"
#include "stats/significance.h"
#include "stats/summary.h"

enum { LEAST_IN_A_SUITE = 8, LEAST_BESIDE_ONE_BLOCK = 3 };
static const double ALPHA = 0.05;
static const double LEAST_SD = 0.002; /* tools print few digits, so equal values do not show that there is no noise */
static const double STANDS_OUT = 3;   /* times the spread of the suite's changes */
static const double TOO_LARGE_TO_PASS = 0.1; /* a change this large is at least suspect, however little is known */
static const double MOST_OF_A_SUITE = 0.75;

static gboolean is_constant(const Ragged *costs)
{
    for (size_t i = 1; i < ragged_total(costs); i++)
        if (costs->values[i] != costs->values[0])
            return FALSE;
    return TRUE;
}

static GArray *logs_of(const Measure *measure, const GArray *costs)
{
    GArray *logs = doubles_new();
    for (guint i = 0; i < costs->len; i++)
        g_array_append_vals(logs, &(double){measure_log(measure, doubles_of(costs)[i])}, 1);
    return logs;
}

static void test_blocks(DiffRow *row, GArray *const medians[SIDE_COUNT])
{
    g_autoptr(GArray) old = logs_of(row->measures, medians[SIDE_A]);
    g_autoptr(GArray) new = logs_of(row->measures, medians[SIDE_B]);
    MeanDifference test =
        welch_test((Sample){doubles_of(old), old->len}, (Sample){doubles_of(new), new->len}, LEAST_SD, ALPHA);
    row->basis = BASIS_BLOCKS;
    row->change = test.estimate;
    row->low = test.low;
    row->high = test.high;
    row->p = test.p;
    if (row->measures->is_count)
        return;
    row->costs[SIDE_A] = exp(summary_mean(doubles_of(old), old->len));
    row->costs[SIDE_B] = exp(summary_mean(doubles_of(new), new->len));
}

static void test_sides(DiffRow *row, Ragged *const costs[SIDE_COUNT], GArray *const medians[SIDE_COUNT])
{
    size_t fewest = MIN(row->blocks[SIDE_A], row->blocks[SIDE_B]);
    row->change = measure_log(row->measures, row->costs[SIDE_B]) - measure_log(row->measures, row->costs[SIDE_A]);
    if (row->measures->is_count && is_constant(costs[SIDE_A]) && is_constant(costs[SIDE_B])) {
        row->basis = BASIS_EXACT;
        row->low = row->high = row->change;
    } else if (fewest > 1 || MAX(row->blocks[SIDE_A], row->blocks[SIDE_B]) >= LEAST_BESIDE_ONE_BLOCK) {
        test_blocks(row, medians);
    } else {
        RankTest test = mann_whitney_test((Sample){costs[SIDE_A]->values, ragged_total(costs[SIDE_A])},
                                          (Sample){costs[SIDE_B]->values, ragged_total(costs[SIDE_B])});
        row->basis = BASIS_RUN;
        row->p = test.p;
        row->separated = test.separated;
    }
}

void diff_row_measure(DiffRow *row)
{
    Ragged *costs[SIDE_COUNT] = {NULL, NULL};
    GArray *medians[SIDE_COUNT] = {NULL, NULL};
    for (Side side = SIDE_A; side < SIDE_COUNT; side++) {
        if (!row->series[side])
            continue;
        costs[side] = measure_costs(&row->measures[side], row->series[side]);
        medians[side] = measure_block_medians(costs[side]);
        row->blocks[side] = medians[side]->len;
        row->costs[side] = summary_median(doubles_of(medians[side]), medians[side]->len);
    }
    if (costs[SIDE_A] && costs[SIDE_B] && row->blocks[SIDE_A] > 0 && row->blocks[SIDE_B] > 0)
        test_sides(row, costs, medians);
    for (Side side = SIDE_A; side < SIDE_COUNT; side++) {
        g_clear_pointer(&costs[side], ragged_free);
        g_clear_pointer(&medians[side], g_array_unref);
    }
}

/* The rows of one metric, which are each other's control and share the error rate. */
typedef struct {
    double margin;
    double threshold;      /* of their p values */
    double centre, spread; /* of their changes; NaN if they are too few */
} Family;

static Family family_of(const GPtrArray *rows, double margin)
{
    g_autoptr(GArray) p = doubles_new();
    g_autoptr(GArray) changes = doubles_new();
    FOR_EACH (DiffRow, row, rows) {
        if (row->basis == BASIS_EXACT)
            continue;
        g_array_append_val(p, row->p);
        g_array_append_val(changes, row->change);
    }
    Family family = {log1p(margin), discovery_threshold(doubles_of(p), p->len, ALPHA), NAN, NAN};
    if (changes->len >= LEAST_IN_A_SUITE) {
        family.centre = summary_median(doubles_of(changes), changes->len);
        family.spread = robust_sd(doubles_of(changes), changes->len, family.centre);
    }
    return family;
}

static gboolean stands_out(const DiffRow *row, const Family *family)
{
    double beyond = row->change > 0 ? row->change - fmax(family->centre, 0) : fmin(family->centre, 0) - row->change;
    return beyond > fmax(STANDS_OUT * family->spread, family->margin);
}

/* Few samples can never pass a rank test, so there it is enough that they do not overlap. */
static Finding finding_of(DiffRow *row, const Family *family)
{
    Finding direction = row->change > 0 ? FINDING_SLOWER : FINDING_FASTER;
    gboolean passes = row->p <= family->threshold;
    gboolean is_large = fabs(row->change) > log1p(TOO_LARGE_TO_PASS);
    if (row->basis == BASIS_RUN && !isnan(family->spread)) {
        row->basis = BASIS_SUITE;
        row->low = row->change - STANDS_OUT * family->spread;
        row->high = row->change + STANDS_OUT * family->spread;
    }
    if (fabs(row->change) <= family->margin)
        return FINDING_UNCHANGED;
    if (row->basis == BASIS_EXACT || (row->basis == BASIS_BLOCKS && passes))
        return direction;
    if (row->basis == BASIS_SUITE && stands_out(row, family) && (passes || row->separated))
        return direction;
    gboolean is_suspect = is_large || row->p <= ALPHA || (row->basis == BASIS_RUN && row->separated);
    if (row->basis == BASIS_SUITE)
        is_suspect = is_large || passes || (row->separated && fabs(row->change) > STANDS_OUT * family->spread);
    return is_suspect ? FINDING_SUSPECT : FINDING_UNCHANGED;
}

static void describe_suite(Diff *diff)
{
    g_autoptr(GArray) changes = doubles_new();
    guint beyond[2] = {0, 0};
    FOR_EACH (DiffRow, row, diff->rows) {
        if (!row->is_main)
            continue;
        g_array_append_val(changes, row->change);
        beyond[row->change > 0] += fabs(row->change) > log1p(diff->rule.margin);
    }
    diff->geometric_mean = summary_mean(doubles_of(changes), changes->len);
    if (changes->len >= LEAST_IN_A_SUITE && MAX(beyond[0], beyond[1]) >= MOST_OF_A_SUITE * changes->len)
        diff->suite_shift = summary_median(doubles_of(changes), changes->len);
}

/* A rate that mirrors its time has the same verdict, and is no test of its own. */
static void copy_mirrored(const Diff *diff)
{
    const DiffRow *main_row = NULL;
    FOR_EACH (DiffRow, row, diff->rows) {
        main_row = row->is_main ? row : main_row;
        if (!row->mirrors || !main_row)
            continue;
        row->finding = main_row->finding;
        row->basis = main_row->basis;
        row->low = main_row->low;
        row->high = main_row->high;
    }
}

void diff_judge(Diff *diff)
{
    for (Metric metric = METRIC_WALL; metric < METRIC_COUNT; metric++) {
        g_autoptr(GPtrArray) rows = g_ptr_array_new();
        FOR_EACH (DiffRow, row, diff->rows)
            if (row->measures->metric == metric && row->basis != BASIS_NONE && !row->mirrors)
                g_ptr_array_add(rows, row);
        Family family = family_of(rows, diff->rule.margin);
        FOR_EACH (DiffRow, row, rows) {
            row->finding = finding_of(row, &family);
            if (diff->machines[SIDE_A] && !row->measures->is_count && row->finding < FINDING_SUSPECT)
                row->finding = FINDING_SUSPECT;
        }
    }
    copy_mirrored(diff);
    describe_suite(diff);
}
