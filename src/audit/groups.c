#include "audit/groups.h"

#include "base/each.h"

GPtrArray *groups_by(const GPtrArray *series, char *(*key)(const Series *series))
{
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH (Series, member, series) {
        g_autofree char *name = key(member);
        GPtrArray *group = g_hash_table_lookup(by_key, name);
        if (!group) {
            group = g_ptr_array_new();
            g_ptr_array_add(groups, group);
            g_hash_table_insert(by_key, g_steal_pointer(&name), group);
        }
        g_ptr_array_add(group, member);
    }
    return groups;
}

char *group_by_role(const Series *series)
{
    return g_strconcat(series->role, "\n", series->id.condition, NULL);
}

char *group_by_context(const Series *series)
{
    return g_strdup(series->id.context);
}

double statistic_cv(const Series *series, Lens lens, double threshold)
{
    (void)threshold;
    g_autoptr(Ragged) eligible = metric_values(series, lens.metric, lens.phase);
    return summary_cv(eligible->values, ragged_total(eligible));
}

double statistic_median(const Series *series, Lens lens, double threshold)
{
    (void)threshold;
    g_autoptr(Ragged) eligible = metric_values(series, lens.metric, lens.phase);
    return summary_median(eligible->values, ragged_total(eligible));
}

double statistic_n_req(const Series *series, Lens lens, double threshold)
{
    return analysis_required(statistic_cv(series, lens, threshold), threshold);
}

double statistic_rate(const Series *series, Lens lens, double threshold)
{
    g_autoptr(Estimates) estimates = estimates_new(series, lens);
    return estimates_rate(estimates, PAIRING_CROSS_BLOCK, threshold);
}

/* The median of the VALUES of those members that are in CONTEXT, or in any if that is NULL. */
static double median_in(const GPtrArray *group, const double *values, const char *context, guint *count)
{
    g_autofree double *chosen = g_new(double, group->len + 1);
    *count = 0;
    for (guint i = 0; i < group->len; i++)
        if (!isnan(values[i]) && (!context || ((const Series *)group->pdata[i])->id.context == context))
            chosen[(*count)++] = values[i];
    return summary_median(chosen, *count);
}

GroupSummary group_summary(const GPtrArray *group, Statistic statistic, Lens lens, double threshold)
{
    g_autofree double *values = g_new0(double, group->len + 1);
    for (guint i = 0; i < group->len; i++)
        values[i] = statistic(group->pdata[i], lens, threshold);
    GroupSummary summary = {.context_min = NAN, .context_max = NAN};
    summary.median = median_in(group, values, NULL, &summary.members);
    g_autoptr(GPtrArray) contexts = groups_by(group, group_by_context);
    FOR_EACH (GPtrArray, context, contexts) {
        guint count = 0;
        double median = median_in(group, values, ((const Series *)context->pdata[0])->id.context, &count);
        summary.context_min = fmin(summary.context_min, median);
        summary.context_max = fmax(summary.context_max, median);
        summary.contexts += count > 0;
    }
    return summary;
}
