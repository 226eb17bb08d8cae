/* The fixed design: every order equally often, planned beforehand, and one verdict at the end. */
#include <gsl/gsl_permutation.h>

#include "base/doubles.h"
#include "base/each.h"
#include "base/error.h"
#include "base/random.h"
#include "base/text.h"
#include "compare/design.h"
#include "stats/summary.h"

enum { MOST_VARIANTS = 4 };

static const char TWIN_SUFFIX[] = " (twin)";

/* Every order of the variants equally often, shuffled. */
static GStrv draw_orders(const Plan *plan, guint variants)
{
    g_autoptr(GPtrArray) distinct = g_ptr_array_new_with_free_func(g_free);
    gsl_permutation *permutation = gsl_permutation_calloc(variants);
    do {
        char *order = g_malloc0(variants + 1);
        for (guint i = 0; i < variants; i++)
            order[i] = (char)('A' + gsl_permutation_get(permutation, i));
        g_ptr_array_add(distinct, order);
    } while (gsl_permutation_next(permutation) == GSL_SUCCESS);
    gsl_permutation_free(permutation);

    guint count = (plan->compare.blocks + distinct->len - 1) / distinct->len * distinct->len;
    g_autofree int *shuffled = g_new(int, count);
    g_autoptr(GRand) random = random_stream(plan->seed, "fixed design");
    random_order(random, shuffled, (int)count);
    GStrv orders = g_new0(char *, count + 1);
    for (guint i = 0; i < count; i++)
        orders[i] = g_strdup(distinct->pdata[shuffled[i] % distinct->len]);
    return orders;
}

static void add_twin(Plan *plan, Group *group)
{
    Scenario *twin = item_copy(&scenario_kind, group->variants->pdata[0]);
    text_take(&twin->name, g_strconcat(twin->name, TWIN_SUFFIX, NULL));
    text_take(&twin->label, twin->label ? g_strconcat(twin->label, TWIN_SUFFIX, NULL) : NULL);
    g_clear_pointer(&twin->build, g_free);
    twin->is_control = TRUE;
    guint second = 0;
    g_ptr_array_find(plan->scenarios, group->variants->pdata[1], &second);
    g_ptr_array_insert(plan->scenarios, (int)second + 1, twin);
    g_ptr_array_add(group->variants, twin);
}

static gboolean prepare(Plan *plan, GError **error)
{
    if (plan->compare.stop.precision > 0)
        return fail_input(error, "--precision needs the sequential design; a fixed one has its rounds already");
    if (metric_table[compared_metric(&plan->compare)].is_rate)
        return fail_input(error,
                          "a rate is compared by its ratio, which needs the sequential design; leave out --fixed");
    if (plan->runs)
        return fail_input(error, "a fixed design has its rounds already, so it takes no --runs");
    FOR_EACH (Group, group, plan->groups) {
        if (group->variants->len == 2)
            add_twin(plan, group);
        if (group->variants->len > MOST_VARIANTS)
            return fail_input(error, "a fixed design takes two to four variants, not %u", group->variants->len);
        if (!plan->compare.orders)
            plan->compare.orders = draw_orders(plan, group->variants->len);
    }
    return TRUE;
}

static void order_of(const Plan *plan, guint group, int round, int *order)
{
    (void)group;
    for (const char *letter = plan->compare.orders[round - 1]; *letter; letter++)
        *order++ = *letter - 'A';
}

static Cause may_stop(Tally *tally, double seconds, double elapsed)
{
    (void)seconds;
    (void)elapsed;
    return tally->rounds >= g_strv_length(tally->settings->orders) ? CAUSE_COMPLETE : CAUSE_NONE;
}

/* The median difference in each order of running. */
static GArray *medians_by_order(const Pair *pair)
{
    g_autoptr(GHashTable) by_order =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    for (guint i = 0; i < pair->kept->len; i++) {
        g_autoptr(GString) order = g_string_new(NULL);
        for (guint variant = 0; variant < pair->rounds->variants; variant++)
            g_string_append_printf(
                order, "%d ", rounds_run(pair->rounds, g_array_index(pair->kept, guint, i), variant)->block->position);
        if (!g_hash_table_contains(by_order, order->str))
            g_hash_table_insert(by_order, g_strdup(order->str), doubles_new());
        g_array_append_val(g_hash_table_lookup(by_order, order->str), g_array_index(pair->differences, double, i));
    }
    GArray *medians = doubles_new();
    g_autoptr(GList) groups = g_hash_table_get_values(by_order);
    for (const GList *group = groups; group; group = group->next) {
        const GArray *differences = group->data;
        double median = summary_median(doubles_of(differences), differences->len);
        g_array_append_val(medians, median);
    }
    return medians;
}

/* With too few orders for an interval over them, each order's median must lie on the call's side. */
static void check_orders(const Comparison *comparison, Pair *pair, const GArray *medians)
{
    Summary range = summary_of(doubles_of(medians), medians->len);
    gboolean has_interval = pair->sensitivity.k > 0;
    double low = has_interval ? pair->sensitivity.low : range.min;
    double high = has_interval ? pair->sensitivity.high : range.max;
    gboolean call_stands = has_interval
                               ? interval_call(&pair->sensitivity, pair->margin) == pair->call
                               : call_fits(pair->call, low, pair->margin) && call_fits(pair->call, high, pair->margin);
    Proof by_order = requirement_shown(comparison->rule.requirement, low, high, range.median, pair->margin);
    pair_withhold(comparison, pair, !call_stands, by_order != pair->proof, DOUBT_ORDER);
}

static void find_intervals(const Comparison *comparison, Pair *pair, const GArray *medians)
{
    const double *differences = doubles_of(pair->differences);
    guint count = pair->differences->len;
    pair->primary = interval_fixed(differences, count, comparison->rule.alpha);
    /* Six orders cannot give more than 96.9%, so a suite's shared alpha applies to the primary interval alone. */
    pair->sensitivity = interval_fixed(doubles_of(medians), medians->len, comparison->alpha);
    pair->hodges_lehmann = interval_hodges_lehmann(differences, count, comparison->rule.alpha);
    pair->margin = comparison->margin_time > 0 ? comparison->margin_time * 1e9
                                               : fmax(comparison->rule.margin * pair->medians[SIDE_A], 0);
    for (guint i = 0; i < count; i++)
        pair->below_resolution += fabs(differences[i]) < pair->resolution;
    pair->change.blocks = count;
    pair->change.k = pair->primary.k;
    pair->change.median = pair->primary.median / pair->medians[SIDE_A];
    pair->change.low = pair->primary.low / pair->medians[SIDE_A];
    pair->change.high = pair->primary.high / pair->medians[SIDE_A];
}

static void judge(const Comparison *comparison, Pair *pair)
{
    g_autoptr(GArray) medians = medians_by_order(pair);
    find_intervals(comparison, pair, medians);
    pair->has_verdict =
        !comparison->is_void && !pair->rounds->void_reason && pair->rounds->count >= comparison->planned_rounds;
    if (!pair->has_verdict)
        return;
    const Interval *primary = &pair->primary;
    Requirement requirement = comparison->rule.requirement;
    pair->call = interval_call(primary, pair->margin);
    pair->proof = requirement_shown(requirement, primary->low, primary->high, primary->median, pair->margin);

    /* A margin in percent bounds the ratio of the totals, and one in time the mean difference. */
    double mean = summary_mean(doubles_of(pair->differences), pair->differences->len);
    gboolean relative = comparison->margin_time == 0 && pair->medians[SIDE_A] > 0;
    double total = relative ? pair->evidence.total.change * pair->medians[SIDE_A] : mean;
    Proof with_total = requirement_shown(requirement, primary->low, primary->high, total, pair->margin);
    pair_withhold(comparison, pair, !call_fits(pair->call, total, pair->margin), with_total != pair->proof,
                  DOUBT_TOTAL);
    check_orders(comparison, pair, medians);
}

const Design fixed_design = {
    "fixed",           .in_units = TRUE,     .drops = TRUE,  .prepare = prepare,
    .order = order_of, .may_stop = may_stop, .judge = judge,
};
