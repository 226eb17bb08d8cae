/* BenchmarkDotNet's JSON. Each launch is a block, and each of its results an observation. */
#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "import/formats.h"

typedef struct {
    Import *import;
    const Json *host;
    GRegex *generated_id;
    guint outliers;
} Reader;

static gboolean recognises(const Json *root)
{
    const Json *first = json_item(json_member(root, "Benchmarks"), 0);
    return first && (json_member(root, "HostEnvironmentInfo") || json_member(first, "Measurements"));
}

static char *name_of(const Json *benchmark)
{
    GString *name = g_string_new(json_string(benchmark, "FullName"));
    if (name->len == 0)
        g_string_printf(name, "%s.%s", text_or(json_string(benchmark, "Type"), "unnamed"),
                        text_or(json_string(benchmark, "Method"), "unnamed"));
    const char *parameters = text_or(json_string(benchmark, "Parameters"), "");
    if (*parameters && !strchr(name->str, '('))
        g_string_append_printf(name, " %s", parameters);
    return g_string_free(name, FALSE);
}

/* DisplayInfo is "Type.Method: JOB [parameters]". The job names the runtime, under an id that may be random. */
static const char *software_of(const Reader *reader, const Json *benchmark)
{
    static const char *const keys[] = {"RuntimeVersion", "Configuration", "Architecture", "BenchmarkDotNetVersion",
                                       NULL};
    g_autoptr(Software) software = software_new();
    json_add_software(software, reader->host, keys);
    const char *colon = strstr(text_or(json_string(benchmark, "DisplayInfo"), ""), ": ");
    if (colon) {
        const char *start = colon + strlen(": ");
        const char *end = strstr(start, " [");
        g_autofree char *job =
            g_regex_replace_literal(reader->generated_id, start, end ? end - start : -1, 0, "Job", 0, NULL);
        software_set(software, "job", job);
    }
    return software_text(software);
}

/* Versions before 0.11 have no stage, and give it as the mode. */
static gboolean is_stage(const Json *measurement, const char *stage, const char *old_mode)
{
    const char *mode = text_or(json_string(measurement, "IterationMode"), "");
    return g_str_equal(mode, old_mode) ||
           (g_str_equal(mode, "Workload") && g_strcmp0(json_string(measurement, "IterationStage"), stage) == 0);
}

static gboolean read_result(Block *block, const Json *measurement, const char *name, GError **error)
{
    double values[COLUMN_COUNT];
    double operations = 0;
    if (!json_sample(json_member(measurement, "Nanoseconds"), name, block_length(block), &values[COLUMN_WALL], error) ||
        !json_sample(json_member(measurement, "Operations"), name, block_length(block), &operations, error))
        return FALSE;
    if (operations < 1)
        return fail_input(error, "sample %u of '%.80s' has no operations", block_length(block) + 1, name);
    values[COLUMN_WALL] /= operations;
    block_add(block, values);
    return TRUE;
}

/* The results are the actual iterations, less their overhead and without those that the tool took for outliers. */
static gboolean read_launches(Reader *reader, Series *series, const Json *measurements, GError **error)
{
    g_autoptr(GHashTable) launches = g_hash_table_new(NULL, NULL);
    guint actual = 0;
    guint results = 0;
    for (size_t i = 0; i < json_length(measurements); i++) {
        const Json *measurement = json_item(measurements, i);
        actual += is_stage(measurement, "Actual", "MainTarget");
        if (!is_stage(measurement, "Result", "Result"))
            continue;
        results++;
        void *launch = GINT_TO_POINTER(json_int(json_member(measurement, "LaunchIndex")));
        if (!g_hash_table_contains(launches, launch))
            g_hash_table_insert(launches, launch, import_next_block(series, COLUMN_BIT(COLUMN_WALL)));
        if (!read_result(g_hash_table_lookup(launches, launch), measurement, series->id.scenario, error))
            return FALSE;
    }
    if (results)
        reader->outliers += MAX(actual, results) - results;
    else
        import_no_time(reader->import, import_next_block(series, COLUMN_BIT(COLUMN_WALL)), STATUS_FAILED,
                       series->id.scenario, "it has no results");
    return TRUE;
}

static gboolean read_benchmark(Reader *reader, const Json *benchmark, GError **error)
{
    g_autofree char *name = name_of(benchmark);
    const Json *measurements = json_member(benchmark, "Measurements");
    const Json *statistics = json_length(measurements) == 0 ? json_member(benchmark, "Statistics") : NULL;
    if (statistics && !reader->import->options->aggregates)
        return fail_input(
            error, "'%.80s' has only aggregates, and an audit needs the raw samples; run with --exporters fulljson",
            name);
    reader->import->software = software_of(reader, benchmark);
    const char *parameters = json_string(benchmark, "Parameters");
    g_autofree char *distinct = import_distinct_name(reader->import, name, parameters);
    Series *series = import_series(reader->import, (Identity){.scenario = distinct, .definition = parameters}, error);
    if (series && statistics)
        return json_add_aggregate(import_next_block(series, COLUMN_BIT(COLUMN_WALL)), statistics,
                                  NAMES("Median", "Mean"), 1, name, error);
    return series && read_launches(reader, series, measurements, error);
}

static gboolean read_benchmarks(Import *import, const Json *root, GError **error)
{
    g_autoptr(GRegex) generated_id = g_regex_new("^Job-[A-Z]{6}", G_REGEX_RAW, 0, NULL);
    Reader reader = {import, json_member(root, "HostEnvironmentInfo"), generated_id, 0};
    import->machine = g_intern_string(json_string(reader.host, "ProcessorName"));
    const Json *benchmarks = json_member(root, "Benchmarks");
    for (size_t i = 0; i < json_length(benchmarks); i++)
        if (!read_benchmark(&reader, json_item(benchmarks, i), error))
            return FALSE;
    if (reader.outliers)
        study_note(import->study,
                   "%s: BenchmarkDotNet left %s out of its results, which hides noise; run with --outliers DontRemove.",
                   import->path, format_counted(reader.outliers, "outlier").s);
    return TRUE;
}

const JsonFormat benchmarkdotnet_format = {
    "benchmarkdotnet",
    "dotnet run -c Release -- --filter '*' --launchCount 20 --outliers DontRemove --exporters fulljson", recognises,
    read_benchmarks};
