#include "audit/query.h"

#include "base/each.h"
#include "base/error.h"
#include "base/text.h"
#include "plan/method.h"

const Rule query_usual_rules[] = {{RULE_MEAN, 1},
                                  {RULE_MEAN, 5},
                                  {RULE_MEAN, 10},
                                  {RULE_MEDIAN, 5},
                                  {RULE_MEDIAN, 10},
                                  {RULE_BEST, 10},
                                  {RULE_MEAN, RULE_WHOLE_BLOCK},
                                  {RULE_MEDIAN, RULE_WHOLE_BLOCK},
                                  {RULE_AUTO, 0}};

Query *query_new(const Study *study, const GArray *declared)
{
    Query *query = g_new0(Query, 1);
    query->study = study;
    query->series = g_ptr_array_new();
    g_ptr_array_extend(query->series, study->series, NULL, NULL);
    query->metric_count = query->rule_count = query->pairing_count = 1;
    query->phase = PHASE_CONFIGURED;
    query->seed = method()->seed;
    const GArray *percents = declared ? declared : method()->thresholds;
    for (guint i = 0; i < MIN(percents->len, QUERY_MOST_CHOICES); i++)
        query->thresholds[query->threshold_count++] = g_array_index(percents, int, i) / 100.0;
    return query;
}

void query_free(Query *query)
{
    if (!query)
        return;
    g_ptr_array_unref(query->series);
    g_free(query);
}

static gboolean has_metric(const Query *query, Metric metric)
{
    FOR_EACH (Series, series, query->series)
        if (metric_available(metric, series))
            return TRUE;
    return FALSE;
}

static gboolean add_metric(Query *query, const char *name, GError **error)
{
    static const Metric all[] = {METRIC_WALL, METRIC_CPU, METRIC_RATE, METRIC_GFLOPS, METRIC_ENERGY};
    if (!text_same_name(name, "all")) {
        Metric metric = metric_find(name, FALSE, error);
        if (query->metric_count < METRIC_COUNT)
            query->metrics[query->metric_count++] = metric;
        return metric != METRIC_AUTO;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(all) && query->metric_count < METRIC_COUNT; i++)
        if (has_metric(query, all[i]))
            query->metrics[query->metric_count++] = all[i];
    query->metric_count = MAX(query->metric_count, 1);
    return TRUE;
}

static gboolean add_rule(Query *query, const char *name, GError **error)
{
    if (!text_same_name(name, "all"))
        return query->rule_count == QUERY_MOST_CHOICES || rule_parse(name, &query->rules[query->rule_count++], error);
    for (const Rule *rule = query_usual_rules; rule->kind != RULE_AUTO && query->rule_count < QUERY_MOST_CHOICES;
         rule++)
        query->rules[query->rule_count++] = *rule;
    return TRUE;
}

static gboolean add_threshold(Query *query, const char *text, GError **error)
{
    double *threshold = &query->thresholds[query->threshold_count++];
    return (parse_percent(text, threshold) && *threshold > 0 && *threshold <= 2) ||
           fail_input(error, "a threshold is a percentage above 0 and up to 200, not '%s'", text);
}

static gboolean add_pairing(Query *query, const char *name, GError **error)
{
    int chosen = text_index(name, pairing_names);
    if (chosen < 0 && !text_same_name(name, "all"))
        return fail_unknown(error, "pairing", name, pairing_names);
    for (int pairing = 0; pairing < PAIRING_COUNT && query->pairing_count < PAIRING_COUNT; pairing++)
        if (chosen < 0 || chosen == pairing)
            query->pairings[query->pairing_count++] = pairing;
    return TRUE;
}

static gboolean set_list(Query *query, guint *count, gboolean (*add)(Query *, const char *, GError **),
                         const char *text, GError **error)
{
    if (!text)
        return TRUE;
    g_auto(GStrv) items = g_strsplit(*text ? text : " ", ",", -1);
    if (g_strv_length(items) > QUERY_MOST_CHOICES)
        return fail_input(error, "a list takes up to %d items", QUERY_MOST_CHOICES);
    *count = 0;
    for (char **item = items; *item; item++)
        if (!add(query, g_strstrip(*item), error))
            return FALSE;
    return TRUE;
}

static gboolean set_count(int *count, const char *key, const char *text, guint64 least, guint64 most, GError **error)
{
    guint64 value = 0;
    if (!text)
        return TRUE;
    if (!g_ascii_string_to_unsigned(text, 10, least, most, &value, NULL))
        return fail_input(error, "--%s takes a whole number from %s to %s, not '%s'", key,
                          format_count((double)least).s, format_count((double)most).s, text);
    *count = (int)value;
    return TRUE;
}

static gboolean set_phase(Query *query, const char *text, GError **error)
{
    static const char *const names[] = {"configured", "full", NULL};
    int index = text_index(text, names);
    query->phase = index - 1;
    const char *number = g_str_has_prefix(text, "skip-") ? text + strlen("skip-") : text;
    return index >= 0 || set_count(&query->phase, "skip", number, 0, 1000000, NULL) ||
           fail_unknown(error, "phase", text, names);
}

static const char *name_in(const Series *series, const char *key)
{
    if (g_str_equal(key, "threads"))
        return g_intern_string(format_exact(series->id.threads).s);
    if (g_str_equal(key, "context"))
        return series->id.context;
    return g_str_equal(key, "condition") ? series->id.condition : series->id.scenario;
}

/* A name may itself hold commas, as commands do, so the whole text is tried first. */
static gboolean keep_only(Query *query, const char *key, const char *text, GError **error)
{
    if (!text)
        return TRUE;
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (Series, series, query->series)
        g_hash_table_add(names, (char *)name_in(series, key));
    g_autofree char *clean = text_clean(text);
    g_auto(GStrv) wanted = g_strsplit(*clean ? clean : " ", ",", g_hash_table_contains(names, clean) ? 1 : -1);
    g_autofree const char **known = (const char **)g_hash_table_get_keys_as_array(names, NULL);
    for (char **name = wanted; *name; name++)
        if (!g_hash_table_contains(names, *name))
            return fail_unknown(error, key, *name, known);
    guint kept = 0;
    FOR_EACH (Series, series, query->series)
        if (g_strv_contains((const char *const *)wanted, name_in(series, key)))
            query->series->pdata[kept++] = series;
    g_ptr_array_set_size(query->series, (int)kept);
    return TRUE;
}

gboolean query_read(Query *query, const QueryText *text, GError **error)
{
    if (text->phase && text->skip)
        return fail_input(error, "give --phase or --skip, not both");
    if (text->phase && !set_phase(query, text->phase, error))
        return FALSE;
    return keep_only(query, "context", text->context, error) && keep_only(query, "condition", text->condition, error) &&
           keep_only(query, "scenario", text->scenario, error) && keep_only(query, "threads", text->threads, error) &&
           set_list(query, &query->metric_count, add_metric, text->metric, error) &&
           set_list(query, &query->rule_count, add_rule, text->rule, error) &&
           set_list(query, &query->threshold_count, add_threshold, text->threshold, error) &&
           set_list(query, &query->pairing_count, add_pairing, text->pairing, error) &&
           set_count(&query->phase, "skip", text->skip, 0, 1000000, error) &&
           set_count(&query->draws, "draws", text->draws, 1, 10000000, error) &&
           set_count(&query->seed, "seed", text->seed, 0, G_MAXINT, error);
}

gboolean query_check(const Query *query, GError **error)
{
    for (guint i = 0; i < query->metric_count && has_metric(query, METRIC_AUTO); i++) {
        if (has_metric(query, query->metrics[i]))
            continue;
        g_autoptr(GString) present = g_string_new(NULL);
        for (int metric = METRIC_WALL; metric < METRIC_COUNT; metric++)
            if (has_metric(query, metric))
                text_list_add(present, ", ", "%s", metric_table[metric].name);
        return fail_input(error, "the input has no '%s' metric; it has %s", metric_table[query->metrics[i]].name,
                          present->str);
    }
    return TRUE;
}

Lens query_lens(const Query *query)
{
    return (Lens){query->metrics[0], query->phase, query->rules[0]};
}

double query_threshold(const Query *query)
{
    return query->thresholds[query->threshold_count / 2];
}

guint query_metrics_of(const Query *query, const Series *series, Metric *metrics)
{
    guint count = 0;
    unsigned taken = 0;
    for (guint i = 0; i < query->metric_count; i++) {
        Metric metric = metric_resolve(query->metrics[i], series);
        if (!(taken & 1U << metric) && (query->metrics[i] == METRIC_AUTO || metric_available(metric, series)))
            metrics[count++] = metric;
        taken |= 1U << metric;
    }
    return count;
}
