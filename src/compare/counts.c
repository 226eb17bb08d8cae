#include "compare/counts.h"

#include <gsl/gsl_sort.h>

#include "base/doubles.h"
#include "stats/summary.h"

static double count_in(const Run *run, Metric metric)
{
    const double *values = block_length(run->block) ? block_column(run->block, metric_table[metric].column) : NULL;
    return values ? *values : NAN;
}

/* They are often 0, so it is their differences that get an interval. */
static Count judge(const Comparison *comparison, const Pair *pair, Metric metric)
{
    g_autoptr(GArray) baseline = doubles_new();
    g_autoptr(GArray) variant = doubles_new();
    g_autoptr(GArray) differences = doubles_new();
    for (guint i = 0; pair->has_verdict && i < pair->kept->len; i++) {
        guint round = g_array_index(pair->kept, guint, i);
        double a = count_in(rounds_run(pair->rounds, round, pair->baseline), metric);
        double b = count_in(rounds_run(pair->rounds, round, pair->variant), metric);
        if (isnan(b - a))
            continue;
        g_array_append_val(baseline, a);
        g_array_append_val(variant, b);
        g_array_append_vals(differences, &(double){b - a}, 1);
    }
    guint count = differences->len;
    Count judged = {metric,
                    {summary_median(doubles_of(baseline), count), summary_median(doubles_of(variant), count)},
                    CALL_UNRESOLVED};
    gsl_sort(&g_array_index(differences, double, 0), 1, count);
    Interval interval = interval_of_sorted(doubles_of(differences), count,
                                           interval_sequential_rank(count, comparison->rule.alpha), NAN);
    double margin = comparison->rule.margin * judged.medians[SIDE_A];
    if (interval.low >= -margin && interval.high <= margin)
        judged.call = CALL_EQUIVALENT;
    else if (fabs(interval.median) > margin)
        judged.call = interval_call(&interval, 0);
    return judged;
}

void counts_judge(const Comparison *comparison, Pair *pair)
{
    static const Metric metrics[PAIR_COUNTS] = {METRIC_ALLOCATIONS, METRIC_ALLOCATED_BYTES};
    for (int i = 0; i < PAIR_COUNTS; i++) {
        pair->counts[i] = judge(comparison, pair, metrics[i]);
        if (pair->counts[i].call == CALL_SLOWER && comparison->rule.requirement != REQUIRE_NOTHING)
            pair->proof = PROOF_REFUTED;
    }
}
