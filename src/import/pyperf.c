/* pyperf's JSON. Each run is a process, and so a block. */
#include "import/formats.h"

#include "base/error.h"
#include "base/text.h"
#include "base/units.h"

static gboolean recognises(const Json *root)
{
    return json_member(json_item(json_member(root, "benchmarks"), 0), "runs") != NULL;
}

/* A run's metadata hides its benchmark's, which hides the file's. */
static const char *metadata(const Json *const levels[3], const char *key)
{
    const char *text = NULL;
    for (int i = 0; i < 3 && !text; i++)
        text = json_string(json_member(levels[i], "metadata"), key);
    return text;
}

/* timeit and command give all their benchmarks one name, so what they ran counts too. */
static gboolean tells_what_ran(const char *key)
{
    return software_is_named_by(key) || g_str_equal(key, "command") ||
           (g_str_has_prefix(key, "timeit_") && !g_str_equal(key, "timeit_duplicate"));
}

static const char *software_of(const Json *const levels[3])
{
    g_autoptr(Software) software = software_new();
    for (int i = 2; i >= 0; i--)
        json_add_software_if(software, json_member(levels[i], "metadata"), tells_what_ran);
    return software_text(software);
}

static gboolean has_own_software(const Json *run)
{
    g_autoptr(Software) own = software_new();
    return json_add_software_if(own, json_member(run, "metadata"), tells_what_ran);
}

static void read_dates(Block *block, const Json *const levels[3])
{
    block->ended = parse_date(metadata(levels, "date"));
    block->started = block->ended - json_number(json_member(json_member(levels[0], "metadata"), "duration"));
}

/* To the record's unit. Integers have none, and so give 0, unless the user knows it. */
static double scale_of(const char *unit, const ImportOptions *options)
{
    if (g_str_equal(unit, "second"))
        return 1e9;
    if (g_str_equal(unit, "byte"))
        return 1.0 / 1024;
    return g_str_equal(unit, "integer") ? time_unit_ns(text_or(options->unit, "")) : NAN;
}

static gboolean read_run(Import *import, const Json *const levels[3], const Json *values, GError **error)
{
    const char *name = text_or(metadata(levels, "name"), "unnamed");
    const char *unit = text_or(metadata(levels, "unit"), "second");
    gboolean bytes = g_str_equal(unit, "byte");
    double scale = scale_of(unit, import->options);
    if (isnan(scale))
        return fail_input(error, "'%.80s' has the unit '%.20s', not 'second', 'byte' or 'integer'", name, unit);
    gboolean counts = scale == 0;
    const char *cpu = metadata(levels, "cpu_model_name");
    import->machine = cpu ? g_intern_string(cpu) : NULL;
    g_autofree char *label = g_strconcat(name, bytes ? " (memory)" : "", NULL);
    Series *series =
        import_series(import, (Identity){.scenario = label, .definition = counts ? "unitless" : NULL}, error);
    if (!series)
        return FALSE;
    series->unitless = counts;
    if (counts)
        study_note(import->study, "'%.80s' has the unit 'integer': its values are plain numbers, not times.", name);
    Block *block = import_next_block(series, COLUMN_BIT(bytes ? COLUMN_PEAK_RSS : COLUMN_WALL));
    read_dates(block, levels);
    return json_add_samples(block, values, counts ? 1 : scale, name, error);
}

static gboolean read_benchmark(Import *import, const Json *benchmark, const Json *root, LeftOut *empty, GError **error)
{
    const Json *levels[] = {NULL, benchmark, root};
    const char *common_software = software_of(levels);
    const Json *runs = json_member(benchmark, "runs");
    gboolean sampled = FALSE;
    for (size_t i = 0; i < json_length(runs); i++) {
        levels[0] = json_item(runs, i);
        const Json *values = json_member(levels[0], "values");
        if (!values)
            values = json_member(levels[0], "samples"); /* their name before version 6 of the format */
        if (json_length(values) == 0)                   /* a calibration run */
            continue;
        sampled = TRUE;
        import->software = has_own_software(levels[0]) ? software_of(levels) : common_software;
        if (!read_run(import, levels, values, error))
            return FALSE;
    }
    if (!sampled)
        left_out_add(empty, "'%.80s'", text_or(metadata(levels, "name"), "unnamed"));
    return TRUE;
}

static gboolean read_benchmarks(Import *import, const Json *root, GError **error)
{
    const Json *benchmarks = json_member(root, "benchmarks");
    LeftOut empty = {0};
    for (size_t i = 0; i < json_length(benchmarks); i++)
        if (!read_benchmark(import, json_item(benchmarks, i), root, &empty, error))
            return FALSE;
    left_out_tell(&empty, import, "benchmark", "without values left out");
    return TRUE;
}

const JsonFormat pyperf_format = {"pyperf", "python3 BENCH.py --processes 20 --values 10 -o runs.json", recognises,
                                  read_benchmarks};
