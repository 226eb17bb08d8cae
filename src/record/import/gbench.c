/* Google Benchmark's JSON. A file is one block, and each repetition is an observation. */
#include "record/import/formats.h"

#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "base/units.h"

static gboolean recognises(json_object *root)
{
    json_object *first = json_item(json_member(root, "benchmarks"), 0);
    return json_member(first, "real_time") || json_member(first, "run_type");
}

/* Old files mark an aggregate only by the end of its name. */
static gboolean is_aggregate(json_object *row, const char *name)
{
    static const char *const endings[] = {"_mean", "_median", "_stddev", "_cv", "_BigO", "_RMS", NULL};
    const char *type = json_string(row, "run_type");
    const char *ending = strrchr(name, '_');
    return type ? g_str_equal(type, "aggregate") : ending && g_strv_contains(endings, ending);
}

static gboolean read_row(Import *import, json_object *row, const char *name, GError **error)
{
    Block *block = import_same_block(import, name, COLUMN_BIT(COLUMN_WALL) | COLUMN_BIT(COLUMN_CPU), error);
    if (!block)
        return FALSE;
    gboolean failed = json_object_get_boolean(json_member(row, "error_occurred"));
    if (failed || json_object_get_boolean(json_member(row, "skipped"))) {
        block->attempts[failed ? STATUS_FAILED : STATUS_INVALID]++;
        text_take(&block->reason,
                  text_fit(text_or(json_string(row, failed ? "error_message" : "skip_message"), "-"), 200));
        return TRUE;
    }
    const char *unit = text_or(json_string(row, "time_unit"), "ns");
    double scale = time_unit_ns(unit);
    double values[COLUMN_COUNT] = {[COLUMN_CPU] = NAN};
    json_object *cpu = json_member(row, "cpu_time");
    if (scale == 0)
        return fail_input(error, "'%.80s' has the unknown time_unit '%.20s'", name, unit);
    if (!json_sample(json_member(row, "real_time"), name, block_length(block), &values[COLUMN_WALL], error) ||
        (cpu && !json_sample(cpu, name, block_length(block), &values[COLUMN_CPU], error)))
        return FALSE;
    values[COLUMN_WALL] *= scale;
    values[COLUMN_CPU] *= scale;
    block_add(block, values);
    return TRUE;
}

/* Host names and clock speeds change between runs on the same hardware; these do not. */
static const char *describe_machine(json_object *context)
{
    json_object *caches = json_member(context, "caches");
    int cpus = json_object_get_int(json_member(context, "num_cpus"));
    double cache = json_object_get_double(json_member(json_item(caches, json_length(caches) - 1), "size"));
    return cpus ? g_intern_string(format_short("%d CPUs, %s of cache", cpus, format_value(UNIT_KIB, cache / 1024).s).s)
                : NULL;
}

static gboolean read_rows(Import *import, json_object *root, GError **error)
{
    import->machine = describe_machine(json_member(root, "context"));
    json_object *rows = json_member(root, "benchmarks");
    g_autoptr(GHashTable) sampled = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *unsampled = NULL;
    for (size_t i = 0; i < json_length(rows); i++) {
        json_object *row = json_item(rows, i);
        const char *name = text_or(json_string(row, "name"), "unnamed");
        const char *run = json_string(row, "run_name");
        if (!is_aggregate(row, name)) {
            if (!g_hash_table_contains(sampled, text_or(run, name)))
                g_hash_table_add(sampled, g_strdup(text_or(run, name)));
            if (!read_row(import, row, name, error))
                return FALSE;
        } else if (run && g_str_has_suffix(name, "_mean") && !g_hash_table_contains(sampled, run)) {
            text_take(&unsampled, g_strdup(run));
        }
    }
    static const char cure[] = "run with --benchmark_repetitions=N and --benchmark_report_aggregates_only=false";
    if (g_hash_table_size(sampled) == 0)
        return fail_input(error, "it has only aggregates, and an audit needs the raw samples; %s", cure);
    if (unsampled)
        study_note(import->study, "%s: benchmarks with only aggregates, such as '%.80s', are left out; %s.",
                   import->path, unsampled, cure);
    return TRUE;
}

const JsonFormat gbench_format = {
    "gbench",
    "for i in $(seq 20); do ./BENCH --benchmark_repetitions=10 --benchmark_out=run$i.json; done; "
    "noisefloor audit run*.json",
    recognises, read_rows};
