#include "stats/ordering.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "stats/sort.h"

/* A Fenwick tree over positions counts how many earlier observations are smaller, in O(log n). */
static double count_before(const guint32 *tree, size_t position)
{
    double count = 0;
    for (; position > 0; position &= position - 1)
        count += tree[position];
    return count;
}

static void count_position(guint32 *tree, size_t size, size_t position)
{
    for (position++; position <= size; position += position & -position)
        tree[position]++;
}

/* FALSE if all the values are equal. */
static gboolean kendall(const double *values, size_t count, Ordering *ordering)
{
    g_autofree Tagged *sorted = sort_with_positions(values, count);
    g_autofree guint32 *tree = g_new0(guint32, count + 1);
    double score = 0;
    double tied_pairs = 0;
    double tied_variance = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        for (; end < count && sorted[end].value == sorted[first].value; end++)
            score += 2 * count_before(tree, sorted[end].tag) - (double)first;
        for (size_t i = first; i < end; i++)
            count_position(tree, count, sorted[i].tag);
        double ties = (double)(end - first);
        tied_pairs += ties * (ties - 1) / 2;
        tied_variance += ties * (ties - 1) * (2 * ties + 5);
    }
    double n = (double)count;
    double pairs = n * (n - 1) / 2;
    if (tied_pairs == pairs)
        return FALSE;
    ordering->kendall = score / sqrt(pairs * (pairs - tied_pairs));
    ordering->p = 2 * gsl_cdf_ugaussian_Q(fabs(score) / sqrt((n * (n - 1) * (2 * n + 5) - tied_variance) / 18));
    return TRUE;
}

Ordering ordering_of(const double *values, size_t count, size_t least, double alpha)
{
    Ordering ordering = {NAN, NAN, NAN, NAN, FALSE, FALSE, FALSE};
    if (count < MAX(least, 2) || !kendall(values, count, &ordering))
        return ordering;
    ordering.screened = TRUE;
    ordering.lag1 = gsl_stats_lag1_autocorrelation(values, 1, count);
    ordering.lag1_band = gsl_cdf_ugaussian_Qinv(alpha / 2) / sqrt((double)count);
    ordering.lag1_flagged = fabs(ordering.lag1) > ordering.lag1_band;
    ordering.trend_flagged = ordering.p < alpha;
    return ordering;
}

/* Tied values share their mean rank. gsl_stats_spearman would spend most of its time in a heapsort. */
static double *ranks_of(const double *values, size_t count)
{
    g_autofree Tagged *sorted = sort_with_positions(values, count);
    double *ranks = g_new(double, count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && sorted[end].value == sorted[first].value)
            end++;
        for (size_t i = first; i < end; i++)
            ranks[sorted[i].tag] = (double)(first + end) / 2;
    }
    return ranks;
}

double ordering_spearman(const double *a, const double *b, size_t count)
{
    if (count < 3)
        return NAN;
    g_autofree double *a_ranks = ranks_of(a, count);
    g_autofree double *b_ranks = ranks_of(b, count);
    return gsl_stats_correlation(a_ranks, 1, b_ranks, 1, count);
}
