#include "stats/spread.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

#include "stats/sort.h"
#include "stats/summary.h"

enum { MOST_STRETCHES = 15 };

/* Sums VALUES, each times twice its centred rank among KEYS. Equal keys share their rank. */
static double rank_weighted_sum(const double *values, const double *keys, size_t count)
{
    g_autofree Tagged *sorted = sort_with_positions(keys, count);
    double sum = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && sorted[end].value == sorted[first].value)
            end++;
        for (size_t i = first; i < end; i++)
            sum += ((double)(first + end) - (double)count) * (values[sorted[i].tag] - values[0]);
    }
    return sum;
}

double spread_of(const double *values, size_t count)
{
    return count < 2 ? NAN : 2 * rank_weighted_sum(values, values, count) / (double)(count * (count - 1));
}

double spread_share(const double *part, const double *totals, size_t count)
{
    return rank_weighted_sum(part, totals, count) / rank_weighted_sum(totals, totals, count);
}

/* Of the values whose stretch is not LEFT_OUT. */
static double log_spread(const GArray *dated, int rounds, int stretches, int left_out)
{
    static const double NEXT_TO_NONE = 1e-9;
    g_autofree double *values = g_new(double, dated->len + 1);
    size_t count = 0;
    for (guint i = 0; i < dated->len; i++) {
        Dated one = g_array_index(dated, Dated, i);
        if ((gint64)one.round * stretches / rounds != left_out)
            values[count++] = one.value;
    }
    return log(spread_of(values, count) + NEXT_TO_NONE);
}

Gain spread_gain(const GArray *plain, const GArray *remedied, int rounds, double alpha)
{
    int stretches = MIN(rounds, MOST_STRETCHES);
    double without[MOST_STRETCHES];
    for (int i = 0; i < stretches; i++)
        without[i] = log_spread(remedied, rounds, stretches, i) - log_spread(plain, rounds, stretches, i);
    double whole = log_spread(remedied, rounds, stretches, -1) - log_spread(plain, rounds, stretches, -1);
    double error = summary_of(without, stretches).sd * (stretches - 1) / sqrt(stretches);
    double reach = error * gsl_cdf_tdist_Qinv(alpha / 2, stretches - 1);
    return (Gain){-expm1(whole), -expm1(whole + reach), -expm1(whole - reach)};
}
