#include "runner/written.h"

#include "base/paths.h"
#include "base/text.h"
#include "runner/launch.h"
#include "runner/watched.h"

enum { MOST_FILES = 10000 };

static void add_file(GHashTable *times, const char *name, const char *folder)
{
    g_autofree char *path = path_resolve(name, folder);
    double changed = file_change_time(path);
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        g_hash_table_insert(times, g_steal_pointer(&path), g_memdup2(&changed, sizeof changed));
}

GHashTable *written_look(const Runner *runner, const Scenario *scenario)
{
    GHashTable *times = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    if (!scenario_is_users(scenario))
        return times;
    g_autofree char *folder = launch_folder(runner->plan, runner->context, scenario);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && g_hash_table_size(times) < MOST_FILES && (name = g_dir_read_name(listing));)
        add_file(times, name, folder);
    g_auto(GStrv) words = g_strsplit_set(text_or(scenario->workload.text, ""), " =<>|;&'\"", -1);
    for (char **word = words; *word; word++)
        if (!g_str_has_prefix(*word, "/dev/") && !g_str_has_prefix(*word, "/proc/"))
            add_file(times, *word, folder);
    return times;
}

static gboolean is_as_before(void *path, void *changed, void *before)
{
    const double *earlier = g_hash_table_lookup(before, path);
    return earlier && *earlier == *(const double *)changed;
}

GHashTable *written_since(const Runner *runner, const Scenario *scenario, GHashTable *before)
{
    GHashTable *now = written_look(runner, scenario);
    g_hash_table_foreach_remove(now, is_as_before, before);
    return now;
}

char *written_by_both(GHashTable *first, GHashTable *second)
{
    GHashTableIter paths;
    void *path = NULL;
    g_hash_table_iter_init(&paths, first);
    while (g_hash_table_iter_next(&paths, &path, NULL))
        if (g_hash_table_contains(second, path))
            return g_strdup_printf("both write %s", strrchr(path, '/') + 1);
    return NULL;
}

static gboolean move_to(void *path, void *changed, void *all)
{
    g_hash_table_insert(all, path, changed);
    return TRUE;
}

void written_add_all(GHashTable *all, GHashTable *more)
{
    g_hash_table_foreach_steal(more, move_to, all);
}
