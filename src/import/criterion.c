/* criterion's sample.json. A file is one block; each sample is the total time of its own number of iterations. */
#include "import/criterion.h"

#include <string.h>

#include "base/error.h"

static gboolean recognises(const Json *root)
{
    return (json_member(root, "iters") && json_member(root, "times")) || json_member(root, "std_dev") ||
           json_member(root, "full_id");
}

static gboolean is_repeat(const char *baseline)
{
    return g_regex_match_simple("^(new|base|run[-_]?\\d+)$", baseline, 0, 0);
}

const char *criterion_software(const char *baseline)
{
    g_autoptr(Software) software = software_new();
    software_set(software, "baseline", is_repeat(baseline) ? NULL : baseline);
    return software_text(software);
}

char *criterion_saved_name(const char *folder)
{
    g_autofree char *companion = g_build_filename(folder, "benchmark.json", NULL);
    g_autofree char *text = NULL;
    gsize length = 0;
    if (!g_file_test(companion, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents(companion, &text, &length, NULL))
        return NULL;
    g_autoptr(JsonTree) benchmark = json_tree_parse(companion, text, length, NULL);
    return g_strdup(json_string(json_root(benchmark), "full_id"));
}

/* Returns the name, and sets the software. In criterion's own tree the file is in criterion/GROUP/FUNCTION/BASELINE. */
static char *identify(Import *import)
{
    static const char root[] = "/criterion/";
    g_autofree char *absolute = g_canonicalize_filename(import->path, NULL);
    g_autofree char *folder = g_path_get_dirname(absolute);
    g_autofree char *last = g_path_get_basename(folder);
    g_autofree char *parent = g_path_get_dirname(folder);
    gboolean is_baseline = is_repeat(last) || strstr(parent, "/target/criterion/");
    import->software = is_baseline ? criterion_software(last) : NULL;
    char *name = criterion_saved_name(folder);
    if (name)
        return name;
    if (!is_baseline)
        return g_steal_pointer(&last);
    const char *below = g_strrstr(parent, root);
    return below ? g_strdup(below + strlen(root)) : g_path_get_basename(parent);
}

static gboolean read_samples(Import *import, const Json *root, GError **error)
{
    const Json *times = json_member(root, "times");
    const Json *iterations = json_member(root, "iters");
    if (!times)
        return fail_input(error, "it has only criterion's aggregates or names; the raw samples are in sample.json");
    if (json_length(times) != json_length(iterations))
        return fail_input(error, "it has %zu 'times' but %zu 'iters'", json_length(times), json_length(iterations));
    g_autofree char *name = identify(import);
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

/* Without --bench, cargo passes the option to the library's own harness too, which refuses it. */
static const char MORE_BLOCKS[] = "for i in $(seq 20); do cargo bench --bench NAME -- --save-baseline run$i; done; "
                                  "noisefloor audit target/criterion";

const JsonFormat criterion_format = {"criterion", MORE_BLOCKS, recognises, read_samples};
