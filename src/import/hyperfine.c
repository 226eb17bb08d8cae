/* hyperfine --export-json, versions 1 and 2. A file is one block. Failed runs keep their times there, but not here. */
#include "import/formats.h"

#include "base/error.h"
#include "base/text.h"
#include "base/units.h"

static gboolean recognises(const Json *root)
{
    return json_member(json_item(json_member(root, "results"), 0), "command") != NULL;
}

/* Version 2 gives each quantity as a value and a unit. */
static gboolean read_quantity(const Json *run, const char *key, const char *name, size_t index, double *value,
                              GError **error)
{
    const Json *quantity = json_member(run, key);
    if (!json_sample(json_member(quantity, "value"), name, index, value, error))
        return FALSE;
    const char *unit = text_or(json_string(quantity, "unit"), "");
    double scale = g_str_equal(unit, "byte") ? 1.0 / 1024 : time_unit_ns(unit);
    *value *= scale;
    return scale > 0 || fail_input(error, "sample %zu of '%.80s' has the unknown unit '%.20s'", index + 1, name, unit);
}

/* Version 1 has the first two lists, and version 2 the last. */
typedef struct {
    const Json *times, *codes, *measurements;
} Runs;

static gboolean read_run(const Runs *runs, const char *name, size_t index, double *values, GError **error)
{
    const Json *run = json_item(runs->measurements, index);
    values[COLUMN_CPU] = NAN;
    values[COLUMN_PEAK_RSS] = NAN;
    if (run)
        return read_quantity(run, "time_wall_clock", name, index, &values[COLUMN_WALL], error) &&
               (!json_member(run, "time_cpu") ||
                read_quantity(run, "time_cpu", name, index, &values[COLUMN_CPU], error)) &&
               (!json_member(run, "memory_peak_resident") ||
                read_quantity(run, "memory_peak_resident", name, index, &values[COLUMN_PEAK_RSS], error));
    if (!json_sample(json_item(runs->times, index), name, index, &values[COLUMN_WALL], error))
        return FALSE;
    values[COLUMN_WALL] *= 1e9;
    return TRUE;
}

/* A null code means that a signal killed the run; no code at all means an old version. */
static gboolean run_failed(const Runs *runs, size_t index)
{
    const Json *run = json_item(runs->measurements, index);
    gboolean given = index < json_length(runs->codes) || json_has(run, "exit_code");
    const Json *code = index < json_length(runs->codes) ? json_item(runs->codes, index) : json_member(run, "exit_code");
    return given && (!code || json_int(code) != 0);
}

/* Version 2 keeps the command beside a name that the user gave. */
static const char *software_of(const Json *result)
{
    g_autoptr(Software) software = software_new();
    if (json_string(result, "name") && g_strcmp0(json_string(result, "name"), json_string(result, "command")) != 0)
        software_set(software, "command", json_string(result, "command"));
    return software_text(software);
}

static gboolean read_result(Import *import, const Json *result, GError **error)
{
    const char *name = text_or(json_string(result, "name"), text_or(json_string(result, "command"), "unnamed"));
    Runs runs = {json_member(result, "times"), json_member(result, "exit_codes"), json_member(result, "measurements")};
    size_t count = MAX(json_length(runs.times), json_length(runs.measurements));
    if (count == 0 && !import->options->aggregates)
        return fail_input(error, "'%.80s' has only aggregates; hyperfine --export-json saves each run's time", name);
    /* Early versions had one parameter, without a name. */
    const Json only = {NULL, JSON_OBJECT, json_member(result, "parameter") != NULL,
                       .items = (Json *)json_member(result, "parameter")};
    const Json *parameters = json_member(result, "parameters");
    import->software = software_of(result);
    ColumnSet columns = COLUMN_BIT(COLUMN_WALL) | COLUMN_BIT(COLUMN_CPU) | COLUMN_BIT(COLUMN_PEAK_RSS);
    Block *block = json_block_with_parameters(import, name, parameters ? parameters : &only, columns, error);
    if (!block)
        return FALSE;
    if (count == 0)
        return json_add_aggregate(block, result, NAMES("median", "mean"), 1e9, name, error);
    if (json_member(result, "memory_usage_byte"))
        import->latest->no_memory = "hyperfine 1.x saves the most that any command has used so far, not each run's own";
    for (size_t i = 0; i < count; i++) {
        double values[COLUMN_COUNT];
        if (!read_run(&runs, name, i, values, error))
            return FALSE;
        if (run_failed(&runs, i))
            block->attempts[STATUS_FAILED]++;
        else
            block_add(block, values);
    }
    if (block->attempts[STATUS_FAILED])
        study_note(import->study, "%s: %u of %zu runs of '%.80s' failed, and their times are not counted.",
                   import->path, block->attempts[STATUS_FAILED], count, import->latest->given.scenario);
    return TRUE;
}

static gboolean read_results(Import *import, const Json *root, GError **error)
{
    const Json *results = json_member(root, "results");
    for (size_t i = 0; i < json_length(results); i++)
        if (!read_result(import, json_item(results, i), error))
            return FALSE;
    return TRUE;
}

const JsonFormat hyperfine_format = {
    "hyperfine", "for i in $(seq 20); do hyperfine --export-json run$i.json COMMAND; done; noisefloor audit run*.json",
    recognises, read_results};
