/* A folder of results stands for the files and records in it. */
#include <stdlib.h>
#include <string.h>

#include "base/each.h"
#include "base/error.h"
#include "import/inputs.h"
#include "record/store.h"

enum { MOST_DEPTH = 3 };

/* A record that has lost its manifest is still no folder of CSV files. */
static gboolean is_one_input(const char *path)
{
    if (!g_file_test(path, G_FILE_TEST_IS_DIR) || store_is_record(path))
        return TRUE;
    g_autofree char *attempts = g_build_filename(path, record_file_names[FILE_ATTEMPTS], NULL);
    g_autofree char *blocks = g_build_filename(path, record_file_names[FILE_BLOCKS], NULL);
    if (g_file_test(attempts, G_FILE_TEST_EXISTS) && g_file_test(blocks, G_FILE_TEST_EXISTS))
        return TRUE;
    g_autoptr(GPtrArray) samples = criterion_find_samples(path);
    return samples->len > 0;
}

static gboolean may_hold_results(const char *name)
{
    return g_regex_match_simple("\\.(json|jsonl|csv|tsv|txt|out|log|bench|gz)$", name, G_REGEX_CASELESS | G_REGEX_RAW,
                                0) &&
           g_ascii_strncasecmp(name, "readme", strlen("readme")) != 0;
}

static int by_version(const void *first, const void *second)
{
    return strverscmp(*(char *const *)first, *(char *const *)second);
}

void inputs_sort_by_version(GStrv paths)
{
    qsort(paths, g_strv_length(paths), sizeof *paths, by_version);
}

static void add_contents(GPtrArray *paths, const char *folder, int depth)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        gboolean is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
        if (*name == '.' || (!is_folder && !(may_hold_results(name) && g_file_test(path, G_FILE_TEST_IS_REGULAR))))
            continue;
        if (is_one_input(path))
            g_ptr_array_add(paths, g_steal_pointer(&path));
        else if (depth < MOST_DEPTH && !store_is_bisection(path) && !g_file_test(path, G_FILE_TEST_IS_SYMLINK))
            add_contents(paths, path, depth + 1);
    }
}

GStrv inputs_expand(const char *const *paths, GError **error)
{
    g_autoptr(GStrvBuilder) expanded = g_strv_builder_new();
    for (; *paths; paths++) {
        g_autoptr(GPtrArray) contents = g_ptr_array_new_with_free_func(g_free);
        if (store_is_bisection(*paths)) {
            fail_at(error, *paths, 0, "it is a bisection; open it by itself, with `noisefloor view`");
            return NULL;
        }
        if (is_one_input(*paths))
            g_ptr_array_add(contents, g_strdup(*paths));
        else
            add_contents(contents, *paths, 1);
        if (contents->len == 0) {
            fail_at(error, *paths, 0, "it is not a record, and holds no records or files of results");
            return NULL;
        }
        g_ptr_array_sort(contents, by_version);
        FOR_EACH (char, path, contents)
            g_strv_builder_add(expanded, path);
    }
    return g_strv_builder_end(expanded);
}
