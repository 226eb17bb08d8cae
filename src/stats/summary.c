#include "stats/summary.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "stats/sort.h"

G_STATIC_ASSERT(sizeof(Tagged) % sizeof(double) == 0);
enum { TAGGED_STRIDE = sizeof(Tagged) / sizeof(double) };

double summary_mean(const double *values, size_t count)
{
    return count ? gsl_stats_mean(values, 1, count) : NAN;
}

static Summary moments(const double *values, size_t count)
{
    Summary summary = {count, summary_mean(values, count), NAN, NAN, NAN, NAN, NAN, INFINITY};
    if (count > 1)
        summary.sd = gsl_stats_sd_m(values, 1, count, summary.mean);
    if (summary.mean != 0)
        summary.cv = summary.sd / fabs(summary.mean);
    return summary;
}

double summary_cv(const double *values, size_t count)
{
    return moments(values, count).cv;
}

double summary_quantile(const double *values, size_t count, double fraction)
{
    if (count == 0)
        return NAN;
    g_autofree Tagged *sorted = sort_with_positions(values, count);
    return gsl_stats_quantile_from_sorted_data(&sorted->value, TAGGED_STRIDE, count, fraction);
}

Summary summary_of(const double *values, size_t count)
{
    Summary summary = moments(values, count);
    if (count == 0)
        return summary;
    g_autofree Tagged *sorted = sort_with_positions(values, count);
    summary.median = gsl_stats_median_from_sorted_data(&sorted->value, TAGGED_STRIDE, count);
    summary.min = sorted[0].value;
    summary.max = sorted[count - 1].value;
    for (size_t i = 1; i < count; i++) {
        double gap = sorted[i].value - sorted[i - 1].value;
        if (gap > 0 && gap < summary.least_gap)
            summary.least_gap = gap;
    }
    return summary;
}

double planning_z(double alpha, double power)
{
    return gsl_cdf_ugaussian_Pinv(1 - alpha / 2) + gsl_cdf_ugaussian_Pinv(power);
}

double planning_detectable(double z, double cv, double count)
{
    return count > 0 ? z * cv * sqrt(2 / count) : NAN;
}

double planning_required(double z, double cv, double difference)
{
    double required = ceil(2 * pow(z * cv / difference, 2));
    return isfinite(required) ? MAX(required, 1) : NAN;
}
