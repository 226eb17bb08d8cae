#include "compare/timeline.h"

#include <string.h>

#include "base/doubles.h"
#include "base/each.h"
#include "base/text.h"
#include "model/software.h"
#include "stats/summary.h"

/* What makes values part of one track. It has no padding, so its bytes are hashed. */
typedef struct {
    const char *scenario, *context, *condition, *definition, *machine, *folder;
    int threads, metric;
} TrackKey;

typedef struct {
    TrackKey key;
    Measure measure;
    gboolean is_main;
    const char *command;
    double cost;
} Value;

static Result *result_new(GPtrArray *results, const char *name, double date)
{
    Result result = {text_intern(name), NULL, date, g_array_new(FALSE, FALSE, sizeof(Value)), g_ptr_array_new()};
    g_ptr_array_add(results, g_memdup2(&result, sizeof result));
    return results->pdata[results->len - 1];
}

void result_free(Result *result)
{
    g_clear_pointer(&result->readings, g_array_unref);
    g_ptr_array_unref(result->failed);
    g_free(result);
}

static const char *commit_of(const Series *series)
{
    return *series->id.commit ? series->id.commit : software_commit(series->id.software);
}

static TrackKey key_of(const Identity *id, const char *scenario, gboolean by_folder)
{
    return (TrackKey){scenario,
                      id->context,
                      id->condition,
                      id->definition,
                      id->machine,
                      by_folder ? id->folder : NULL,
                      .threads = id->threads};
}

/* The median of its blocks goes to the one of RESULTS; or with BY_BLOCK, each block's to its own. */
static void add_series(Result *const *results, gboolean by_block, const Series *series, TrackKey key, Metric wanted)
{
    Measure measures[MOST_MEASURES];
    for (guint i = 0, count = measures_of(series, wanted, measures); i < count && !measures[i].mirrors; i++) {
        g_autoptr(Ragged) costs = measure_costs(&measures[i], series);
        g_autoptr(GArray) medians = measure_block_medians(costs);
        Value value = {key, measures[i], i == 0, series->variant, summary_median(doubles_of(medians), medians->len)};
        value.key.metric = (int)measures[i].metric;
        if (!by_block && medians->len > 0)
            g_array_append_val(results[0]->readings, value);
        for (guint block = 0; by_block && block < medians->len; block++) {
            value.cost = doubles_of(medians)[block];
            g_array_append_val(results[costs->origin[block]]->readings, value);
        }
    }
    if (!by_block && !results[0]->commit)
        results[0]->commit = commit_of(series);
    if (!by_block && series_only_failed(series))
        g_ptr_array_add(results[0]->failed, (void *)key.scenario);
}

static double start_of(const Series *series, guint block)
{
    return block < series->blocks->len ? ((const Block *)series->blocks->pdata[block])->started : NAN;
}

GPtrArray *results_of_study(const Study *study, const char *name, Metric metric, gboolean by_folder)
{
    GPtrArray *results = g_ptr_array_new_with_free_func((GDestroyNotify)result_free);
    Result *result = result_new(results, name, study->date);
    FOR_EACH (Series, series, study->series) {
        add_series(&result, FALSE, series, key_of(&series->given, series->id.scenario, by_folder), metric);
        if (isnan(study->date))
            result->date = fmin(result->date, start_of(series, 0));
    }
    return results;
}

GPtrArray *results_of_nothing(const char *name)
{
    GPtrArray *results = g_ptr_array_new_with_free_func((GDestroyNotify)result_free);
    g_ptr_array_add(result_new(results, name, NAN)->failed, "the run");
    return results;
}

static gboolean has_versions(const Study *study)
{
    FOR_EACH (Series, series, study->series)
        if (series->id.software !=
            ((const Series *)study_namesakes(study, series->given.scenario)->pdata[0])->id.software)
            return TRUE;
    return FALSE;
}

static void add_versions(GPtrArray *results, const Study *study, Metric metric)
{
    const Series *first = study->series->pdata[0];
    const Series *last = study->series->pdata[study->series->len - 1];
    g_autoptr(GHashTable) by_software = g_hash_table_new(NULL, NULL);
    FOR_EACH (Series, series, study->series) {
        Result *result = g_hash_table_lookup(by_software, series->id.software);
        if (!result) {
            const char *other = (series->id.software == first->id.software ? last : first)->id.software;
            g_autofree char *name = software_difference(series->id.software, other);
            result = result_new(results, name, start_of(series, 0));
            g_hash_table_insert(by_software, (void *)series->id.software, result);
        }
        add_series(&result, FALSE, series, key_of(&series->given, series->given.scenario, FALSE), metric);
    }
}

GPtrArray *results_within_study(const Study *study, const char *name, Metric metric)
{
    GPtrArray *results = g_ptr_array_new_with_free_func((GDestroyNotify)result_free);
    if (has_versions(study)) {
        add_versions(results, study, metric);
        return results;
    }
    FOR_EACH (Series, series, study->series) {
        while (results->len < series->blocks->len) {
            g_autofree char *label = g_strdup_printf("%s, block %u", name, results->len + 1);
            result_new(results, label, NAN);
        }
        add_series((Result *const *)results->pdata, TRUE, series, key_of(&series->given, series->id.scenario, FALSE),
                   metric);
    }
    return results;
}

static int by_date(const void *first, const void *second)
{
    double gap = (*(Result *const *)first)->date - (*(Result *const *)second)->date;
    return (gap > 0) - (gap < 0);
}

static guint hash_key(const void *data)
{
    const TrackKey *key = data;
    return g_direct_hash(key->scenario) * 31 + g_direct_hash(key->definition) +
           (guint)(key->metric + 16 * key->threads);
}

static gboolean same_key(const void *first, const void *second)
{
    return memcmp(first, second, sizeof(TrackKey)) == 0;
}

static void track_free(Track *track)
{
    g_array_unref(track->results);
    g_array_unref(track->costs);
    g_free(track->name);
    g_free(track);
}

/* A name gains what tells its track from that of the FIRST benchmark of that name. */
static char *name_for(const TrackKey *key, const TrackKey *first)
{
    GString *traits = g_string_new(NULL);
    const char *const pairs[][2] = {{key->context, first->context},
                                    {key->condition, first->condition},
                                    {key->machine, first->machine},
                                    {key->folder, first->folder}};
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
        if (pairs[i][0] != pairs[i][1])
            text_list_add(traits, ", ", "%s", text_or(pairs[i][0], "unknown"));
    if (key->threads != first->threads)
        text_list_add(traits, ", ", "%s", format_counted(key->threads, "thread").s);
    if (traits->len == 0 && key->definition != first->definition)
        g_string_append(traits, "other settings");
    g_autofree char *told = g_string_free(traits, FALSE);
    return *told ? g_strdup_printf("%s (%s)", key->scenario, told) : g_strdup(key->scenario);
}

static void gather_tracks(Timeline *timeline)
{
    g_autoptr(GHashTable) tracks = g_hash_table_new_full(hash_key, same_key, g_free, NULL);
    g_autoptr(GHashTable) firsts = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) machines = g_hash_table_new(NULL, NULL);
    for (guint index = 0; index < timeline->results->len; index++) {
        Result *result = timeline->results->pdata[index];
        for (guint i = 0; i < result->readings->len; i++) {
            const Value *value = &g_array_index(result->readings, Value, i);
            Track *track = g_hash_table_lookup(tracks, &value->key);
            if (!track) {
                TrackKey *key = g_memdup2(&value->key, sizeof value->key);
                if (!g_hash_table_contains(firsts, key->scenario))
                    g_hash_table_insert(firsts, (void *)key->scenario, key);
                track = g_new(Track, 1);
                *track = (Track){name_for(key, g_hash_table_lookup(firsts, key->scenario)),
                                 key->scenario,
                                 value->command,
                                 key->context,
                                 value->measure,
                                 value->is_main,
                                 g_array_new(FALSE, FALSE, sizeof(guint)),
                                 doubles_new()};
                g_hash_table_insert(tracks, key, track);
                g_hash_table_add(machines, (void *)key->machine);
                g_ptr_array_add(timeline->tracks, track);
            }
            g_array_append_val(track->results, index);
            g_array_append_val(track->costs, value->cost);
        }
        g_clear_pointer(&result->readings, g_array_unref);
    }
    timeline->machines = g_hash_table_size(machines);
}

Timeline *timeline_new(GPtrArray *results, gboolean as_given)
{
    Timeline *timeline = g_new(Timeline, 1);
    *timeline = (Timeline){results, g_ptr_array_new_with_free_func((GDestroyNotify)track_free), .by_date = !as_given,
                           .by_name = !as_given};
    const Result *previous = NULL;
    FOR_EACH (Result, result, results) {
        if (result->readings->len == 0 && isnan(result->date)) /* a run that failed at once stays where it is */
            result->date = previous ? previous->date : 0;
        timeline->by_date = timeline->by_date && !isnan(result->date);
        timeline->by_name = timeline->by_name && (!previous || strverscmp(previous->name, result->name) < 0);
        previous = result;
    }
    if (timeline->by_date)
        g_ptr_array_sort(results, by_date);
    gather_tracks(timeline);
    return timeline;
}

void timeline_free(Timeline *timeline)
{
    g_ptr_array_unref(timeline->tracks);
    g_ptr_array_unref(timeline->results);
    g_free(timeline);
}
