#include "compare/ranking.h"

#include "base/doubles.h"
#include "stats/summary.h"

enum { MOST_PASSES = 8 };

static double median_run(const Tally *tally, guint variant)
{
    g_autoptr(GArray) runs = doubles_new();
    for (guint i = variant; i < tally->values->len; i += tally->variants)
        if (!isnan(doubles_of(tally->values)[i]))
            g_array_append_val(runs, doubles_of(tally->values)[i]);
    return runs->len ? summary_median(doubles_of(runs), runs->len) : 0;
}

static gboolean is_better(Tally *tally, guint variant, guint than)
{
    Evidence evidence = tally_evidence(tally, than, variant);
    Call call = sequential_judge(&evidence, &tally->rule, INFINITY, TRUE).call;
    return call == CALL_FASTER || (call != CALL_SLOWER && evidence.median < 0);
}

/* A variant that has rested has missed some of the machine's slow spells, so medians give only a first order. */
guint *ranking_order(Tally *tally)
{
    g_autofree double *medians = g_new(double, tally->variants);
    for (guint i = 0; i < tally->variants; i++)
        medians[i] = median_run(tally, i);
    g_autofree Tagged *sorted = sort_with_positions(medians, tally->variants);
    guint *order = g_new0(guint, tally->variants);
    for (guint i = 0; i < tally->variants; i++)
        order[i] = sorted[i].tag;
    gboolean swapped = TRUE;
    for (int pass = 0; swapped && pass < MOST_PASSES; pass++) {
        swapped = FALSE;
        for (guint i = 1; i < tally->variants; i++) {
            guint later = order[i];
            if (is_better(tally, later, order[i - 1])) {
                order[i] = order[i - 1];
                order[i - 1] = later;
                swapped = TRUE;
            }
        }
    }
    return order;
}
