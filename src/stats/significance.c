#include "stats/significance.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

#include "stats/sort.h"
#include "stats/summary.h"

enum { LEAST_FOR_CORRELATION = 10 };

static double effective_count(Sample sample)
{
    double count = (double)sample.count;
    if (sample.count < LEAST_FOR_CORRELATION)
        return count;
    double lag = fmax(gsl_stats_lag1_autocorrelation(sample.values, 1, sample.count), 0);
    return fmax(count * (1 - lag) / (1 + lag), 2);
}

MeanDifference welch_test(Sample first, Sample second, double least_sd, double alpha)
{
    const Sample samples[] = {first, second};
    double squared_error = 0;
    double parts = 0;
    for (int i = 0; i < 2; i++) {
        Sample spread = samples[i].count > 1 ? samples[i] : samples[!i];
        double variance = fmax(gsl_stats_variance(spread.values, 1, spread.count), least_sd * least_sd);
        double own = variance / effective_count(samples[i]);
        squared_error += own;
        parts += own * own / (effective_count(spread) - 1);
    }
    double freedom = squared_error * squared_error / parts;
    if (first.count == 1 || second.count == 1)
        freedom = effective_count(first) + effective_count(second) - 2;
    double estimate = summary_mean(second.values, second.count) - summary_mean(first.values, first.count);
    double reach = gsl_cdf_tdist_Qinv(alpha / 2, freedom) * sqrt(squared_error);
    return (MeanDifference){estimate, estimate - reach, estimate + reach,
                            2 * gsl_cdf_tdist_Q(fabs(estimate) / sqrt(squared_error), freedom)};
}

RankTest mann_whitney_test(Sample first, Sample second)
{
    size_t total = first.count + second.count;
    g_autofree double *both = g_new(double, total);
    memcpy(both, first.values, first.count * sizeof *both);
    memcpy(both + first.count, second.values, second.count * sizeof *both);
    g_autofree Tagged *sorted = sort_with_positions(both, total);
    double excess = 0; /* of the first's ranks over their expectation */
    double ties = 0;
    for (size_t start = 0, end = 0; start < total; start = end) {
        size_t of_first = 0;
        for (; end < total && sorted[end].value == sorted[start].value; end++)
            of_first += sorted[end].tag < first.count;
        excess += (double)of_first * ((double)(start + end) - (double)total) / 2;
        ties += pow((double)(end - start), 3) - (double)(end - start);
    }
    double pairs = (double)first.count * (double)second.count;
    double count = (double)total;
    double sd = sqrt(pairs / 12 * (count + 1 - ties / (count * (count - 1))));
    return (RankTest){sd > 0 ? 2 * gsl_cdf_ugaussian_Q(fmax(fabs(excess) - 0.5, 0) / sd) : 1,
                      fabs(excess) == pairs / 2};
}

double discovery_threshold(const double *p, size_t count, double rate)
{
    g_autofree double *sorted = g_memdup2(p, count * sizeof *p);
    gsl_sort(sorted, 1, count);
    for (size_t rank = count; rank > 0; rank--)
        if (sorted[rank - 1] <= rate * (double)rank / (double)count)
            return sorted[rank - 1];
    return 0;
}

double robust_sd(const double *values, size_t count, double centre)
{
    g_autofree double *distances = g_new(double, count + 1);
    for (size_t i = 0; i < count; i++)
        distances[i] = fabs(values[i] - centre);
    return 1.4826 * summary_median(distances, count);
}
