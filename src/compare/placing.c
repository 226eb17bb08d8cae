#include "compare/placing.h"

#include <gsl/gsl_sort.h>

#include "base/doubles.h"
#include "base/error.h"
#include "stats/summary.h"

/* How far the candidate lies above the middle of the ends, in logarithms. */
static double offset_of(const double values[PLACING_VARIANTS])
{
    return log(values[PLACING_CANDIDATE]) - (log(values[PLACING_GOOD]) + log(values[PLACING_BAD])) / 2;
}

static gboolean prepare(Plan *plan, GError **error)
{
    if (plan->scenarios->len != PLACING_VARIANTS * plan->groups->len)
        return fail_input(error, "a step of a bisection has three variants");
    return sequential_design.prepare(plan, error);
}

static void order_of(const Plan *plan, guint group, int round, int *order)
{
    sequential_design.order(plan, group, round, order);
}

/* It is clear once the candidate is shown to be on one side of the middle; or near it, where either side will do. */
static gboolean is_clear(const Tally *tally)
{
    size_t count = tally->values->len / PLACING_VARIANTS;
    g_autofree double *offsets = g_new(double, count + 1);
    g_autofree double *gaps = g_new(double, count + 1);
    for (size_t i = 0; i < count; i++) {
        const double *values = doubles_of(tally->values) + i * PLACING_VARIANTS;
        offsets[i] = offset_of(values);
        gaps[i] = log(values[PLACING_BAD] / values[PLACING_GOOD]);
    }
    gsl_sort(offsets, 1, count);
    Interval interval =
        interval_of_sorted(offsets, count, interval_sequential_rank(count, tally->settings->stop.alpha), NAN);
    double near = fabs(summary_median(gaps, count)) / 4;
    return interval.low > 0 || interval.high < 0 || (interval.low >= -near && interval.high <= near);
}

static Cause may_stop(Tally *tally, double seconds, double elapsed)
{
    (void)seconds;
    if (is_clear(tally))
        return CAUSE_SETTLED;
    gboolean is_full = tally->rounds * tally->variants >= PLAN_MOST_BLOCKS;
    return is_full || sequential_spent(tally->rounds, &tally->rule, elapsed) ? CAUSE_OUT_OF_TIME : CAUSE_NONE;
}

static void judge(const Comparison *comparison, Pair *pair)
{
    sequential_design.judge(comparison, pair);
    if (pair->variant == PLACING_CANDIDATE && pair->baseline == PLACING_GOOD && comparison->places->len == 0)
        g_ptr_array_add(
            comparison->notes,
            g_strdup_printf(
                "This step of a bisection ends once it is clear which end %s resembles, and needs no verdict.",
                pair->labels[SIDE_B]));
}

const Design placing_design = {
    "sequential",      .open_ended = TRUE,   .judges_all = TRUE, .prepare = prepare,
    .order = order_of, .may_stop = may_stop, .judge = judge,
};

gboolean placing_is_like_bad(const Rounds *rounds, gboolean bad_is_higher)
{
    g_autoptr(GArray) offsets = doubles_new();
    for (guint round = 0; round < rounds->count; round++) {
        double values[PLACING_VARIANTS];
        for (guint variant = 0; variant < PLACING_VARIANTS; variant++)
            values[variant] = rounds_run(rounds, round, variant)->value;
        g_array_append_vals(offsets, &(double){offset_of(values)}, 1);
    }
    return (summary_median(doubles_of(offsets), offsets->len) > 0) == bad_is_higher;
}
