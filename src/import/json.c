/* Finding which tool wrote some JSON, and what their readers share. */
#include "import/formats.h"

#include "base/error.h"
#include "base/text.h"

static const JsonFormat *const formats[] = {&hyperfine_format,      &pyperf_format, &pytest_format,
                                            &gbench_format,         &jmh_format,    &criterion_format,
                                            &benchmarkdotnet_format};

gboolean json_sample(json_object *value, const char *scenario, size_t index, double *sample, GError **error)
{
    gboolean number = json_object_is_type(value, json_type_double) || json_object_is_type(value, json_type_int);
    *sample = number ? json_object_get_double(value) : NAN;
    if (*sample >= 0 && *sample < 1e100)
        return TRUE;
    return fail_input(error, "sample %zu of '%.80s' is %s: %.40s", index + 1, scenario,
                      *sample < 0 ? "negative" : "not a usable number", json_object_to_json_string(value));
}

gboolean json_add_samples(Block *block, json_object *array, double scale, const char *scenario, GError **error)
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

gboolean json_add_aggregate(Block *block, json_object *statistics, const char *const *keys, double scale,
                            const char *scenario, GError **error)
{
    while (keys[1] && !json_member(statistics, *keys))
        keys++;
    double value = 0;
    return block && json_sample(json_member(statistics, *keys), scenario, 0, &value, error) &&
           import_aggregate(block, value * scale);
}

static gboolean set_software(Software *software, const char *key, json_object *value)
{
    if (!json_object_is_type(value, json_type_array))
        return software_set(software, key, json_object_get_string(value));
    g_autoptr(GString) words = g_string_new(NULL);
    for (size_t i = 0; i < json_length(value); i++)
        text_list_add(words, " ", "%s", text_or(json_object_get_string(json_item(value, i)), ""));
    return software_set(software, key, words->str);
}

void json_add_software(Software *software, json_object *object, const char *const *keys)
{
    for (; *keys; keys++)
        if (json_member(object, *keys))
            set_software(software, *keys, json_member(object, *keys));
}

gboolean json_add_software_if(Software *software, json_object *object, gboolean (*wanted)(const char *key))
{
    if (!json_object_is_type(object, json_type_object))
        return FALSE;
    gboolean changed = FALSE;
    json_object_object_foreach(object, key, value)
    {
        if (wanted(key) && set_software(software, key, value))
            changed = TRUE;
    }
    return changed;
}

static gboolean read_root(Import *import, json_object *root, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (!formats[i]->recognises(root))
            continue;
        import->tool = formats[i]->tool;
        import->more_blocks = formats[i]->more_blocks;
        return formats[i]->read(import, root, error);
    }
    return fail_input(error, "this JSON holds no results of hyperfine, Google Benchmark, pyperf, JMH, "
                             "pytest-benchmark, criterion or BenchmarkDotNet");
}

gboolean json_read(Import *import, GError **error)
{
    g_autoptr(JsonText) json = json_text_open(import->path, import->text, import->length, error);
    g_autoptr(GError) failure = NULL;
    gboolean fine = json && read_root(import, json_text_root(json), &failure);
    /* Bad syntax comes first, as it is the cause of whatever else went wrong. */
    return json && json_text_check(json, error) && (fine || fail_at(error, import->path, 0, "%s", failure->message));
}
