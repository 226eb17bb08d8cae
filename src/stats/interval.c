#include "stats/interval.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sf_gamma.h>
#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

enum { MOST_FOR_WALSH = 2000, MOST_FOR_EXACT_WILCOXON = 200 };

Interval interval_of_sorted(const double *sorted, size_t count, size_t k, double coverage)
{
    double median = count ? gsl_stats_median_from_sorted_data(sorted, 1, count) : NAN;
    if (k == 0)
        return (Interval){count, 0, median, NAN, NAN, NAN};
    return (Interval){count, k, median, sorted[k - 1], sorted[count - k], coverage};
}

/* How many of j = 0..COUNT/2 are rejected, given that the rejected ones come first. */
static size_t count_rejected(gboolean (*rejects)(size_t j, size_t count, double alpha), size_t count, double alpha)
{
    size_t low = 0;
    for (size_t high = count / 2 + 1; low < high;) {
        size_t middle = (low + high) / 2;
        if (rejects(middle, count, alpha))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static double both_tails(size_t j, size_t count)
{
    return 2 * gsl_cdf_binomial_P((unsigned)j, 0.5, (unsigned)count);
}

static gboolean sign_test_rejects(size_t j, size_t count, double alpha)
{
    return both_tails(j, count) <= alpha;
}

static gboolean martingale_rejects(size_t j, size_t count, double alpha)
{
    double log_wealth =
        (double)count * G_LN2 + gsl_sf_lnbeta((double)j + 2, (double)(count - j) + 2) - gsl_sf_lnbeta(2, 2);
    return log_wealth >= -log(alpha);
}

Interval interval_fixed(const double *differences, size_t count, double alpha)
{
    g_autofree double *sorted = g_memdup2(differences, count * sizeof *sorted);
    gsl_sort(sorted, 1, count);
    size_t k = count_rejected(sign_test_rejects, count, alpha);
    return interval_of_sorted(sorted, count, k, k ? 1 - both_tails(k - 1, count) : NAN);
}

size_t interval_sequential_rank(size_t count, double alpha)
{
    return count_rejected(martingale_rejects, count, alpha);
}

/* The largest k with P(W < k) <= alpha / 2 for the signed-rank sum W, and that probability. */
static size_t wilcoxon_rank(size_t count, double alpha, double *tail)
{
    size_t sums = count * (count + 1) / 2;
    *tail = alpha / 2;
    if (count > MOST_FOR_EXACT_WILCOXON) {
        double sd = sqrt((double)sums * (2 * (double)count + 1) / 12);
        return (size_t)((double)sums / 2 + 0.5 + gsl_cdf_gaussian_Pinv(alpha / 2, sd));
    }
    g_autofree double *chance = g_new0(double, sums + 1);
    chance[0] = 1;
    for (size_t rank = 1; rank <= count; rank++)
        for (size_t sum = sums + 1; sum-- > 0;)
            chance[sum] = (chance[sum] + (sum >= rank ? chance[sum - rank] : 0)) / 2;
    size_t k = 0;
    for (*tail = 0; *tail + chance[k] <= alpha / 2; k++)
        *tail += chance[k];
    return k;
}

Interval interval_hodges_lehmann(const double *differences, size_t count, double alpha)
{
    if (count == 0 || count > MOST_FOR_WALSH)
        return interval_of_sorted(NULL, 0, 0, NAN);
    g_autofree double *averages = g_new(double, (count + 1) * count / 2);
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        for (size_t j = i; j < count; j++)
            averages[total++] = (differences[i] + differences[j]) / 2;
    gsl_sort(averages, 1, total);
    double tail = 0;
    size_t k = wilcoxon_rank(count, alpha, &tail);
    return interval_of_sorted(averages, total, k, 1 - 2 * tail);
}
