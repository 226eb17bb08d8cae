#include "import/histories.h"

#include <string.h>
#include <sys/stat.h>

#include "base/each.h"
#include "base/error.h"
#include "base/parallel.h"
#include "base/text.h"
#include "import/inputs.h"
#include "import/named_dates.h"
#include "record/store.h"

enum { MOST_NOTES = 5 };

typedef struct {
    const char *path;
    GPtrArray *results, *notes;
    GError *error;
} Opened;

typedef struct {
    const ImportOptions *import;
    Metric metric;
    gboolean is_alone, is_own;
} Opening;

static void opened_free(Opened *opened)
{
    g_clear_pointer(&opened->results, g_ptr_array_unref);
    g_clear_pointer(&opened->notes, g_ptr_array_unref);
    g_clear_error(&opened->error);
    g_free(opened);
}

/* A comparison has its own verdict, and a survey runs under remedies. */
static gboolean is_finished_run(const char *folder)
{
    g_autoptr(Record) record = record_open(folder, NULL);
    return record && !plan_compares(record->plan) && !plan_surveys(record->plan) &&
           record_update_events(record, NULL) && record_state(record)->state == EVENT_FINISHED;
}

static void open_one(void *item, void *data)
{
    Opened *opened = item;
    const Opening *opening = data;
    if (opening->is_own && !is_finished_run(opened->path))
        return;
    struct stat status;
    if (!opening->is_alone && stat(opened->path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size == 0) {
        opened->results = results_of_nothing(opened->path);
        opened->notes = g_ptr_array_new();
        return;
    }
    g_autoptr(Inputs) inputs = inputs_open(NAMES(opened->path), opening->import, &opened->error);
    if (!inputs)
        return;
    g_autofree char *name = opening->is_own ? g_path_get_basename(opened->path) : g_strdup(opened->path);
    opened->notes = g_ptr_array_ref(inputs->study->notes);
    opened->results = opening->is_alone ? results_within_study(inputs->study, name, opening->metric)
                                        : results_of_study(inputs->study, name, opening->metric, opening->is_own);
}

/* A shell puts run10 before run2. */
static void undo_shell_order(GStrv paths)
{
    for (char **path = paths; path[0] && path[1]; path++)
        if (strcmp(path[0], path[1]) > 0)
            return;
    inputs_sort_by_version(paths);
}

static GStrv own_records(void)
{
    GStrv folders = store_list();
    inputs_sort_by_version(folders);
    return folders;
}

static gboolean check_each_once(char **paths, GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (; *paths; paths++)
        if (!g_hash_table_add(seen, g_canonicalize_filename(*paths, NULL)))
            return fail_at(error, *paths, 0, "it is given twice, which would fake agreement");
    return TRUE;
}

static gboolean collect(const GPtrArray *all, GPtrArray *results, GPtrArray *notes, GError **error)
{
    guint untold = 0;
    FOR_EACH (Opened, opened, all) {
        if (opened->error) {
            g_propagate_error(error, g_steal_pointer(&opened->error));
            return FALSE;
        }
        if (!opened->results)
            continue;
        g_ptr_array_extend_and_steal(results, g_steal_pointer(&opened->results));
        for (guint i = 0; notes && i < opened->notes->len; i++) {
            if (notes->len < MOST_NOTES)
                g_ptr_array_add(notes, g_strdup(opened->notes->pdata[i]));
            else
                untold++;
        }
    }
    if (untold)
        g_ptr_array_add(notes,
                        g_strdup_printf("There are %u more such notes; `noisefloor audit` gives them all.", untold));
    return TRUE;
}

Timeline *timeline_open(const char *const *paths, const ImportOptions *import, TimelineOptions options, GError **error)
{
    g_auto(GStrv) expanded = *paths ? inputs_expand(paths, error) : own_records();
    if (!expanded || !check_each_once(expanded, error))
        return NULL;
    if (!options.as_given)
        undo_shell_order(expanded);
    ImportOptions with_aggregates = *import;
    with_aggregates.aggregates = TRUE;
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func((GDestroyNotify)opened_free);
    for (char **path = expanded; *path; path++)
        g_ptr_array_add(all, g_memdup2(&(Opened){.path = *path}, sizeof(Opened)));
    parallel_for_each(all, open_one, &(Opening){&with_aggregates, options.metric, *paths && all->len == 1, !*paths});
    g_autoptr(GPtrArray) results = g_ptr_array_new_with_free_func((GDestroyNotify)result_free);
    if (!collect(all, results, all->len == 1 ? NULL : options.notes, error))
        return NULL;
    if (results->len < 2) {
        fail_input(error, "a history needs several results: %s",
                   *paths ? "give more files"
                          : "name files, or make records with `noisefloor run`; comparisons do not count");
        return NULL;
    }
    if (!options.as_given && !named_dates_fill(results, error))
        return NULL;
    Timeline *timeline = timeline_new(g_steal_pointer(&results), options.as_given);
    if (timeline->tracks->len > 0)
        return timeline;
    timeline_free(timeline);
    fail_input(error, "no benchmark has %s", metric_table[options.metric].phrase);
    return NULL;
}
