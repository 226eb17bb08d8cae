/* Google Benchmark's JSON. */
#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "import/gbench.h"

static gboolean recognises(const Json *root)
{
    const Json *first = json_item(json_member(root, "benchmarks"), 0);
    return json_member(first, "real_time") || json_member(first, "run_type");
}

static int index_in(const Json *object, const char *key)
{
    const Json *index = json_member(object, key);
    return index ? json_int(index) : -1;
}

/* Its rates are by CPU time, unless its name says otherwise. */
static Work work_of(const Json *row, const char *name)
{
    const char *clock = strstr(name, "/real_time") || strstr(name, "/manual_time") ? "real_time" : "cpu_time";
    const Json *bytes = json_member(row, "bytes_per_second");
    const Json *items = json_member(row, "items_per_second");
    if (!bytes && !items)
        return (Work){0};
    double seconds =
        json_number(json_member(row, clock)) * time_unit_ns(text_or(json_string(row, "time_unit"), "ns")) / 1e9;
    return (Work){.bytes = json_number(bytes) * seconds, .samples = json_number(items) * seconds};
}

static GbenchRow describe_row(const Json *object)
{
    GbenchRow row = {text_or(json_string(object, "name"), "unnamed"),
                     json_string(object, "run_name"),
                     json_string(object, "run_type"),
                     index_in(object, "family_index"),
                     index_in(object, "per_family_instance_index"),
                     index_in(object, "repetition_index"),
                     index_in(object, "iterations"),
                     .status = STATUS_ACCEPTED,
                     .counts_allocations = json_member(object, "allocs_per_iter") != NULL};
    row.work = work_of(object, row.name);
    if (json_is(json_member(object, "error_occurred"), JSON_TRUE)) {
        row.status = STATUS_FAILED;
        row.message = json_string(object, "error_message");
    } else if (json_is(json_member(object, "skipped"), JSON_TRUE)) {
        row.status = STATUS_INVALID;
        row.message = json_string(object, "skip_message");
    }
    return row;
}

static gboolean read_times(Block *block, const Json *row, const char *name, GError **error)
{
    const char *unit = text_or(json_string(row, "time_unit"), "ns");
    double scale = time_unit_ns(unit);
    double values[COLUMN_COUNT] = {[COLUMN_CPU] = NAN};
    const Json *cpu = json_member(row, "cpu_time");
    if (scale == 0)
        return fail_input(error, "'%.80s' has the unknown time_unit '%.20s'", name, unit);
    if (!json_sample(json_member(row, "real_time"), name, block_length(block), &values[COLUMN_WALL], error) ||
        (cpu && !json_sample(cpu, name, block_length(block), &values[COLUMN_CPU], error)))
        return FALSE;
    const Json *allocations = json_member(row, "allocs_per_iter");
    values[COLUMN_ALLOCATIONS] = allocations ? json_number(allocations) : NAN;
    values[COLUMN_WALL] *= scale;
    values[COLUMN_CPU] *= scale;
    block_add(block, values);
    return TRUE;
}

/* Any other key is the library's version or build type, or the user's own, from --benchmark_context. */
static gboolean tells_software(const char *key)
{
    static const char *const of_machine[] = {
        "num_cpus", "caches", "cpu_scaling_enabled", "aslr_enabled", "json_schema_version", NULL};
    return !g_strv_contains(of_machine, key) && !software_ignores(key);
}

static void read_context(Import *import, const Json *context)
{
    const Json *caches = json_member(context, "caches");
    double cache = json_number(json_member(json_item(caches, json_length(caches) - 1), "size"));
    import->machine = gbench_machine(json_int(json_member(context, "num_cpus")), cache / 1024);
    import->study->date = parse_date(json_string(context, "date"));
    g_autoptr(Software) software = software_new();
    json_add_software_if(software, context, tells_software);
    gbench_set_executable(software, json_string(context, "executable"));
    import->software = software_text(software);
}

static gboolean read_rows(Import *import, const Json *root, GError **error)
{
    read_context(import, json_member(root, "context"));
    g_autoptr(Gbench) gbench = gbench_new(import);
    const Json *rows = json_member(root, "benchmarks");
    for (size_t i = 0; i < json_length(rows); i++) {
        const Json *object = json_item(rows, i);
        GbenchRow row = describe_row(object);
        Block *block = gbench_take_row(gbench, &row);
        if (block && !read_times(block, object, row.name, error))
            return FALSE;
    }
    return gbench_finish(gbench, error);
}

const JsonFormat gbench_format = {
    "gbench",
    "for i in $(seq 20); do ./BENCH --benchmark_repetitions=10 --benchmark_out=run$i.json; done; "
    "noisefloor audit run*.json",
    recognises, read_rows};
