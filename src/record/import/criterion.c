/* criterion's sample.json. A file is one block; each sample is the total time of its own number of iterations. */
#include "record/import/formats.h"

#include "base/error.h"
#include "base/text.h"

static gboolean recognises(json_object *root)
{
    return (json_member(root, "iters") && json_member(root, "times")) || json_member(root, "std_dev") ||
           json_member(root, "full_id");
}

/* The name is in benchmark.json beside it, or else is its folder's, less criterion's own new/ or base/. */
static char *name_of(const char *path)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *folder = g_path_get_dirname(absolute);
    g_autofree char *companion = g_build_filename(folder, "benchmark.json", NULL);
    json_object *benchmark = g_file_test(companion, G_FILE_TEST_IS_REGULAR) ? json_object_from_file(companion) : NULL;
    char *name = g_strdup(json_string(benchmark, "full_id"));
    json_object_put(benchmark);
    if (name)
        return name;
    if (g_str_has_suffix(folder, "/new") || g_str_has_suffix(folder, "/base"))
        text_take(&folder, g_path_get_dirname(folder));
    return g_path_get_basename(folder);
}

static gboolean read_samples(Import *import, json_object *root, GError **error)
{
    json_object *times = json_member(root, "times");
    json_object *iterations = json_member(root, "iters");
    if (!times)
        return fail_input(error, "it has only criterion's aggregates or names; the raw samples are in sample.json");
    if (json_length(times) != json_length(iterations))
        return fail_input(error, "it has %zu 'times' but %zu 'iters'", json_length(times), json_length(iterations));
    g_autofree char *name = name_of(import->path);
    Block *block = import_block(import, name, COLUMN_BIT(COLUMN_WALL), error);
    for (size_t i = 0; block && i < json_length(times); i++) {
        double values[COLUMN_COUNT];
        double count = 0;
        if (!json_sample(json_item(times, i), name, i, &values[COLUMN_WALL], error) ||
            !json_sample(json_item(iterations, i), name, i, &count, error))
            return FALSE;
        if (count < 1)
            return fail_input(error, "sample %zu of '%.80s' has no iterations", i + 1, name);
        values[COLUMN_WALL] /= count;
        block_add(block, values);
    }
    return block != NULL;
}

const JsonFormat criterion_format = {"criterion",
                                     "for i in $(seq 20); do cargo bench -- --save-baseline run$i; done; "
                                     "noisefloor audit target/criterion/NAME/run*/sample.json",
                                     recognises, read_samples};
