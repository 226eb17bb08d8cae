/* A folder such as target/criterion, which holds BENCHMARK/BASELINE/sample.json for each saved run. */
#include <string.h>

#include "base/each.h"
#include "base/text.h"
#include "base/units.h"
#include "import/criterion.h"
#include "model/merge.h"

/* From target/: criterion, group, function, value and baseline. */
enum { MOST_DEPTH = 5 };

static void find_samples(GPtrArray *found, const char *folder, int depth)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (g_str_equal(name, "sample.json") && g_file_test(path, G_FILE_TEST_IS_REGULAR))
            g_ptr_array_add(found, g_steal_pointer(&path));
        else if (depth < MOST_DEPTH && !g_file_test(path, G_FILE_TEST_IS_SYMLINK))
            find_samples(found, path, depth + 1);
    }
}

static gboolean is_latest(const char *path)
{
    return g_str_has_suffix(path, "/new/sample.json");
}

/* new/ comes last, so that it is the one found to be a copy. */
static int by_reading_order(const void *first, const void *second)
{
    const char *a = *(char *const *)first;
    const char *b = *(char *const *)second;
    return is_latest(a) != is_latest(b) ? is_latest(a) - is_latest(b) : strverscmp(a, b);
}

GPtrArray *criterion_find_samples(const char *folder)
{
    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    find_samples(found, folder, 0);
    g_ptr_array_sort(found, by_reading_order);
    return found;
}

/* Below ROOT the layout is known, whatever ROOT is called. */
static void identify(Series *series, const char *root, const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *baseline = g_path_get_basename(folder);
    g_autofree char *benchmark = g_path_get_dirname(folder);
    g_autofree char *saved = criterion_saved_name(folder);
    const char *below = benchmark + MIN(strlen(root), strlen(benchmark));
    below += strspn(below, "/");
    if (!saved && *below)
        series->given.scenario = series->role = g_intern_string(below);
    if (saved || *below)
        series->given.software = criterion_software(baseline);
    series->versions = text_or(series->given.software, NULL);
}

static char *fingerprint(const Series *series)
{
    const Block *block = series->blocks->pdata[0];
    g_autofree char *digest = g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)block->rows,
                                                          block_length(block) * sizeof(double));
    return g_strconcat(digest, series->given.scenario, NULL);
}

Study *criterion_import_folder(const char *folder, const GPtrArray *samples, GError **error)
{
    g_autoptr(Study) study = study_new();
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    guint copies = 0;
    FOR_EACH (char, path, samples) {
        g_autoptr(Study) one = import_file(path, &(ImportOptions){0}, error);
        if (!one)
            return NULL;
        Series *series = one->series->pdata[0];
        gboolean by_criterion = g_str_equal(series->id.context, criterion_format.tool);
        if (by_criterion)
            identify(series, folder, path);
        gboolean known = by_criterion && !g_hash_table_add(seen, fingerprint(series));
        if (known && is_latest(path))
            copies++;
        else
            study_merge(study, one, path);
    }
    study_finish_merging(study);
    if (copies)
        study_note(study, "%s: for %s, new/ is a copy of a saved baseline; these duplicates are counted once.", folder,
                   format_counted(copies, "benchmark").s);
    g_autofree char *description = g_strdup_printf("%s: criterion results", folder);
    g_ptr_array_set_size(study->descriptions, 0);
    g_ptr_array_add(study->descriptions, text_clean(description));
    return g_steal_pointer(&study);
}
