/* pyperf's JSON. Each run is a process, and so a block. */
#include "record/import/formats.h"

#include "base/error.h"
#include "base/text.h"

static gboolean recognises(json_object *root)
{
    return json_member(json_item(json_member(root, "benchmarks"), 0), "runs") != NULL;
}

/* A run's metadata hides its benchmark's, which hides the file's. */
static const char *metadata(json_object *const levels[3], const char *key)
{
    const char *text = NULL;
    for (int i = 0; i < 3 && !text; i++)
        text = json_string(json_member(levels[i], "metadata"), key);
    return text;
}

static gboolean read_run(Import *import, json_object *const levels[3], GError **error)
{
    json_object *values = json_member(levels[0], "values");
    if (!values)
        values = json_member(levels[0], "samples"); /* their name before version 6 of the format */
    if (json_length(values) == 0)                   /* a calibration run */
        return TRUE;
    const char *name = text_or(metadata(levels, "name"), "unnamed");
    const char *unit = text_or(metadata(levels, "unit"), "second");
    gboolean bytes = g_str_equal(unit, "byte");
    if (!bytes && !g_str_equal(unit, "second"))
        return fail_input(error, "'%.80s' has the unit '%.20s'; only 'second' and 'byte' can be audited", name, unit);
    const char *cpu = metadata(levels, "cpu_model_name");
    import->machine = cpu ? g_intern_string(cpu) : NULL;
    g_autofree char *label = g_strconcat(name, bytes ? " (memory)" : "", NULL);
    Block *block = import_block(import, label, COLUMN_BIT(bytes ? COLUMN_PEAK_RSS : COLUMN_WALL), error);
    if (!block)
        return FALSE;
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) date = g_date_time_new_from_iso8601(text_or(metadata(levels, "date"), ""), utc);
    if (date) {
        block->ended = (double)g_date_time_to_unix(date) + g_date_time_get_microsecond(date) / 1e6;
        block->started =
            block->ended - json_object_get_double(json_member(json_member(levels[0], "metadata"), "duration"));
    }
    return json_add_samples(block, values, bytes ? 1.0 / 1024 : 1e9, name, error);
}

static gboolean read_benchmarks(Import *import, json_object *root, GError **error)
{
    json_object *benchmarks = json_member(root, "benchmarks");
    for (size_t i = 0; i < json_length(benchmarks); i++) {
        json_object *runs = json_member(json_item(benchmarks, i), "runs");
        for (size_t run = 0; run < json_length(runs); run++)
            if (!read_run(import, (json_object *[]){json_item(runs, run), json_item(benchmarks, i), root}, error))
                return FALSE;
    }
    return TRUE;
}

const JsonFormat pyperf_format = {"pyperf", "python3 BENCH.py --processes 20 --values 10 -o runs.json", recognises,
                                  read_benchmarks};
