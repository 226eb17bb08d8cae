/* Parsing JSON within the limits, and finding which tool wrote it. */
#include "record/import/formats.h"

#include <string.h>

#include "base/error.h"

static const JsonFormat *const formats[] = {&hyperfine_format, &pyperf_format, &pytest_format,
                                            &gbench_format,    &jmh_format,    &criterion_format};

json_object *json_member(json_object *object, const char *key)
{
    json_object *member = NULL;
    json_object_object_get_ex(object, key, &member);
    return member;
}

const char *json_text(json_object *object, const char *key)
{
    json_object *member = json_member(object, key);
    return json_object_is_type(member, json_type_string) ? json_object_get_string(member) : NULL;
}

size_t json_length(json_object *array)
{
    return json_object_is_type(array, json_type_array) ? json_object_array_length(array) : 0;
}

json_object *json_item(json_object *array, size_t index)
{
    return index < json_length(array) ? json_object_array_get_idx(array, index) : NULL;
}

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

static size_t count_of(const char *text, size_t length, const char marks[3])
{
    size_t count = 0;
    for (size_t i = 0; i < length; i++)
        count += text[i] == marks[0] || text[i] == marks[1] || text[i] == marks[2];
    return count;
}

static json_object *parse(const Import *import, GError **error)
{
    /* json-c needs about 100 bytes a value, so they are counted before any is made. */
    if (import->length > IMPORT_MOST_UNPACKED_BYTES ||
        count_of(import->text, import->length, ",[{") > IMPORT_MOST_JSON_VALUES) {
        fail_at(error, import->path, 0, "over the limit for JSON of %d MiB or %d values",
                IMPORT_MOST_UNPACKED_BYTES >> 20, IMPORT_MOST_JSON_VALUES);
        return NULL;
    }
    json_tokener *tokener = json_tokener_new_ex(IMPORT_MOST_JSON_DEPTH);
    json_object *root = json_tokener_parse_ex(tokener, import->text, (int)import->length + 1);
    enum json_tokener_error status = json_tokener_get_error(tokener);
    size_t end = MIN(json_tokener_get_parse_end(tokener), import->length);
    json_tokener_free(tokener);
    if (root && !import->text[end + strspn(import->text + end, " \t\r\n")])
        return root;
    long line = 1 + (long)count_of(import->text, end, "\n\n\n");
    if (status == json_tokener_error_depth)
        fail_at(error, import->path, line, "nested deeper than the limit of %d", IMPORT_MOST_JSON_DEPTH);
    else if (root)
        fail_at(error, import->path, line, "more follows the end of the JSON; give each result as a file of its own");
    else
        fail_at(error, import->path, line, "not valid JSON: %s", json_tokener_error_desc(status));
    json_object_put(root);
    return NULL;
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
                             "pytest-benchmark or criterion");
}

gboolean json_read(Import *import, GError **error)
{
    json_object *root = parse(import, error);
    if (!root)
        return FALSE;
    gboolean fine = read_root(import, root, error) || fail_located(error, import->path, 0);
    json_object_put(root);
    return fine;
}
