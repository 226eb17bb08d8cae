/* Finding which tool wrote some JSON, and what their readers share. */
#include "import/formats.h"

#include "base/error.h"
#include "base/text.h"

static const JsonFormat *const formats[] = {&hyperfine_format,      &pyperf_format, &pytest_format,
                                            &gbench_format,         &jmh_format,    &criterion_format,
                                            &benchmarkdotnet_format};

gboolean json_sample(const Json *value, const char *scenario, size_t index, double *sample, GError **error)
{
    *sample = json_is(value, JSON_NUMBER) ? json_number(value) : NAN;
    if (*sample >= 0 && *sample < 1e100)
        return TRUE;
    return fail_input(error, "sample %zu of '%.80s' is %s: %.40s", index + 1, scenario,
                      *sample < 0 ? "negative" : "not a usable number",
                      text_or(json_text(value), value ? "a list or object" : "null"));
}

gboolean json_add_samples(Block *block, const Json *array, double scale, const char *scenario, GError **error)
{
    double values[COLUMN_COUNT];
    double *sample = &values[__builtin_ctz(block->columns)];
    for (size_t i = 0, count = json_length(array); i < count; i++) {
        if (!json_sample(json_item(array, i), scenario, i, sample, error))
            return FALSE;
        *sample *= scale;
        block_add(block, values);
    }
    return TRUE;
}

gboolean json_add_aggregate(Block *block, const Json *statistics, const char *const *keys, double scale,
                            const char *scenario, GError **error)
{
    while (keys[1] && !json_member(statistics, *keys))
        keys++;
    double value = 0;
    return block && json_sample(json_member(statistics, *keys), scenario, 0, &value, error) &&
           import_aggregate(block, value * scale);
}

static void add_words(GString *words, const Json *value)
{
    if (json_text(value))
        text_list_add(words, " ", "%s", json_text(value));
    for (size_t i = 0; i < json_length(value); i++)
        add_words(words, json_item(value, i));
    for (size_t i = 0; i < json_member_count(value); i++) {
        text_list_add(words, " ", "%s", value->items[i].key);
        add_words(words, &value->items[i]);
    }
}

static gboolean set_software(Software *software, const char *key, const Json *value)
{
    g_autoptr(GString) words = g_string_new(NULL);
    add_words(words, value);
    return software_set(software, key, words->str);
}

void json_add_software(Software *software, const Json *object, const char *const *keys)
{
    for (; *keys; keys++)
        if (json_member(object, *keys))
            set_software(software, *keys, json_member(object, *keys));
}

gboolean json_add_software_if(Software *software, const Json *object, gboolean (*wanted)(const char *key))
{
    gboolean changed = FALSE;
    for (size_t i = 0; i < json_member_count(object); i++) {
        const Json *member = &object->items[i];
        if (wanted(member->key) && set_software(software, member->key, member))
            changed = TRUE;
    }
    return changed;
}

static gboolean read_root(Import *import, const Json *root, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (!formats[i]->recognises(root))
            continue;
        import->tool = formats[i]->tool;
        import->more_blocks = formats[i]->more_blocks;
        return formats[i]->read(import, root, error);
    }
    if (json_member(root, "answer"))
        return fail_input(error, IMPORT_OWN_EXPORT);
    return fail_input(error, "this JSON holds no results of hyperfine, Google Benchmark, pyperf, JMH, "
                             "pytest-benchmark, criterion or BenchmarkDotNet");
}

gboolean json_read(Import *import, GError **error)
{
    g_autoptr(JsonTree) tree = json_tree_parse(import->path, import->text, import->length, error);
    g_autoptr(GError) failure = NULL;
    return tree &&
           (read_root(import, json_root(tree), &failure) || fail_at(error, import->path, 0, "%s", failure->message));
}
