/* hyperfine --export-json, versions 1 and 2. A file is one block. Failed runs keep their times there, but not here. */
#include "record/import/formats.h"

#include "base/error.h"
#include "base/text.h"
#include "base/units.h"

static gboolean recognises(json_object *root)
{
    return json_member(json_item(json_member(root, "results"), 0), "command") != NULL;
}

/* Version 2 gives each quantity as a value and a unit. */
static gboolean read_quantity(json_object *run, const char *key, const char *name, size_t index, double *value,
                              GError **error)
{
    json_object *quantity = json_member(run, key);
    if (!json_sample(json_member(quantity, "value"), name, index, value, error))
        return FALSE;
    const char *unit = text_or(json_string(quantity, "unit"), "");
    double scale = g_str_equal(unit, "byte") ? 1.0 / 1024 : time_unit_ns(unit);
    *value *= scale;
    return scale > 0 || fail_input(error, "sample %zu of '%.80s' has the unknown unit '%.20s'", index + 1, name, unit);
}

static gboolean read_run(json_object *result, const char *name, size_t index, double *values, GError **error)
{
    json_object *run = json_item(json_member(result, "measurements"), index);
    json_object *memory = json_item(json_member(result, "memory_usage_byte"), index);
    values[COLUMN_CPU] = NAN;
    values[COLUMN_PEAK_RSS] = memory ? MAX(json_object_get_double(memory), 0) / 1024 : NAN;
    if (run)
        return read_quantity(run, "time_wall_clock", name, index, &values[COLUMN_WALL], error) &&
               (!json_member(run, "time_cpu") ||
                read_quantity(run, "time_cpu", name, index, &values[COLUMN_CPU], error)) &&
               (!json_member(run, "memory_peak_resident") ||
                read_quantity(run, "memory_peak_resident", name, index, &values[COLUMN_PEAK_RSS], error));
    if (!json_sample(json_item(json_member(result, "times"), index), name, index, &values[COLUMN_WALL], error))
        return FALSE;
    values[COLUMN_WALL] *= 1e9;
    return TRUE;
}

/* A null code means that a signal killed the run; no code at all means an old version. */
static gboolean run_failed(json_object *result, size_t index)
{
    json_object *codes = json_member(result, "exit_codes");
    json_object *code = json_item(codes, index);
    gboolean given =
        index < json_length(codes) ||
        json_object_object_get_ex(json_item(json_member(result, "measurements"), index), "exit_code", &code);
    return given && (!code || json_object_get_int(code) != 0);
}

/* Results that share a name are told apart by their parameters, or else by their place. */
static char *name_of(json_object *result, GHashTable *seen)
{
    GString *name =
        g_string_new(text_or(json_string(result, "name"), text_or(json_string(result, "command"), "unnamed")));
    json_object *parameters = json_member(result, "parameters");
    if (g_hash_table_contains(seen, name->str) && json_object_is_type(parameters, json_type_object)) {
        json_object_object_foreach(parameters, key, value)
            g_string_append_printf(name, " %s=%s", key, text_or(json_object_get_string(value), ""));
    }
    int uses = GPOINTER_TO_INT(g_hash_table_lookup(seen, name->str)) + 1;
    g_hash_table_insert(seen, g_strdup(name->str), GINT_TO_POINTER(uses));
    if (uses > 1)
        g_string_append_printf(name, " #%d", uses);
    return g_string_free(name, FALSE);
}

static gboolean read_result(Import *import, json_object *result, const char *name, GError **error)
{
    size_t runs = MAX(json_length(json_member(result, "times")), json_length(json_member(result, "measurements")));
    if (runs == 0)
        return fail_input(error, "'%.80s' has only aggregates; hyperfine --export-json saves each run's time", name);
    ColumnSet columns = COLUMN_BIT(COLUMN_WALL) | COLUMN_BIT(COLUMN_CPU) | COLUMN_BIT(COLUMN_PEAK_RSS);
    Block *block = import_block(import, name, columns, error);
    for (size_t i = 0; block && i < runs; i++) {
        double values[COLUMN_COUNT];
        if (!read_run(result, name, i, values, error))
            return FALSE;
        if (run_failed(result, i))
            block->attempts[STATUS_FAILED]++;
        else
            block_add(block, values);
    }
    if (block && block->attempts[STATUS_FAILED])
        study_note(import->study, "%s: %u of %zu runs of '%.80s' failed, and their times are not counted.",
                   import->path, block->attempts[STATUS_FAILED], runs, name);
    return block != NULL;
}

static gboolean read_results(Import *import, json_object *root, GError **error)
{
    json_object *results = json_member(root, "results");
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < json_length(results); i++) {
        g_autofree char *name = name_of(json_item(results, i), seen);
        if (!read_result(import, json_item(results, i), name, error))
            return FALSE;
    }
    return TRUE;
}

const JsonFormat hyperfine_format = {
    "hyperfine", "for i in $(seq 20); do hyperfine --export-json run$i.json COMMAND; done; noisefloor audit run*.json",
    recognises, read_results};
