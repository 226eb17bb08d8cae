#include "stats/total.h"

#include <math.h>

/* Variances, in squared units, near which the mixture is most sensitive: steady runs, noisy ones, and stalls. */
static const double MIXED_VARIANCES[] = {0.01, 1, 100};

static const double FIRST_STEP = 1e-5;
static const double LAST_STEP = 16;
static const double STEP_GROWTH = 1.25;
enum { HALVINGS = 40 };

void totals_add(Totals *totals, double a, double b)
{
    if (totals->unit == 0)
        totals->unit = a > 0 ? a : b;
    if (totals->unit == 0)
        return;
    a /= totals->unit;
    b /= totals->unit;
    totals->a += a;
    totals->b += b;
    totals->aa += a * a;
    totals->ab += a * b;
    totals->bb += b * b;
}

/* De la Peña's self-normalised supermartingale, for the hypothesis that B takes RATIO times as long as A. */
static gboolean rejects(const Totals *totals, double ratio, double alpha)
{
    double sum = totals->b - ratio * totals->a;
    double squares = fmax(totals->bb - 2 * ratio * totals->ab + ratio * ratio * totals->aa, 0);
    double wealth = 0;
    size_t count = G_N_ELEMENTS(MIXED_VARIANCES);
    for (size_t i = 0; i < count; i++) {
        double variance = squares + MIXED_VARIANCES[i];
        wealth += sqrt(MIXED_VARIANCES[i] / variance) * exp(sum * sum / (2 * variance));
    }
    return wealth / (double)count >= 1 / alpha;
}

/* The nearest rejected ratio above the observed one if DIRECTION is 1, or below it if -1.
 * The search goes outwards, because absurdly large ratios are never rejected either. */
static double nearest_rejected(const Totals *totals, int direction, double alpha)
{
    double observed = totals->b / totals->a;
    double inside = 0;
    double outside = FIRST_STEP;
    while (!rejects(totals, observed * exp(direction * outside), alpha)) {
        if (outside > LAST_STEP)
            return direction > 0 ? INFINITY : 0;
        inside = outside;
        outside *= STEP_GROWTH;
    }
    for (int i = 0; i < HALVINGS; i++) {
        double middle = (inside + outside) / 2;
        if (rejects(totals, observed * exp(direction * middle), alpha))
            outside = middle;
        else
            inside = middle;
    }
    return observed * exp(direction * outside);
}

TotalChange totals_change(const Totals *totals, double alpha)
{
    if (totals->a == 0)
        return (TotalChange){NAN, NAN, NAN};
    return (TotalChange){totals->b / totals->a - 1, nearest_rejected(totals, -1, alpha) - 1,
                         nearest_rejected(totals, 1, alpha) - 1};
}
