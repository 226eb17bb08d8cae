/* Telling Google Benchmark's repetitions from its aggregates, and its benchmarks from their namesakes. */
#include "import/gbench.h"

#include <string.h>

#include "base/each.h"
#include "base/error.h"
#include "base/text.h"
#include "base/units.h"

typedef struct {
    char *name;
    int family, instance, repetition;
    gboolean summarised; /* its aggregates have come, so a later row of its name is another benchmark's */
    Work work;
    Block *block; /* NULL once it has turned out to be an aggregate */
} Benchmark;

struct Gbench {
    Import *import;
    GPtrArray *benchmarks; /* of this process */
    GHashTable *by_name;   /* the latest of each name */
    GHashTable *by_index;  /* by name, family and instance */
    Benchmark *latest;
    gboolean has_namesakes;
    LeftOut unsampled;
};

static void benchmark_free(Benchmark *benchmark)
{
    g_clear_pointer(&benchmark->block, block_free);
    g_free(benchmark->name);
    g_free(benchmark);
}

Gbench *gbench_new(Import *import)
{
    Gbench *gbench = g_new0(Gbench, 1);
    gbench->import = import;
    gbench->benchmarks = g_ptr_array_new_with_free_func((GDestroyNotify)benchmark_free);
    gbench->by_name = g_hash_table_new(g_str_hash, g_str_equal);
    gbench->by_index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return gbench;
}

void gbench_free(Gbench *gbench)
{
    g_hash_table_unref(gbench->by_index);
    g_hash_table_unref(gbench->by_name);
    g_ptr_array_unref(gbench->benchmarks);
    g_free(gbench);
}

static void take_back(Gbench *gbench, const char *stem, const char *ending)
{
    g_autofree char *name = g_strconcat(stem, ending, NULL);
    Benchmark *benchmark = g_hash_table_lookup(gbench->by_name, name);
    g_hash_table_remove(gbench->by_name, name);
    gbench->latest = NULL;
    if (benchmark)
        g_clear_pointer(&benchmark->block, block_free);
}

/* Its median, or else its mean, comes to stand for the benchmark. FALSE if it has neither. */
static gboolean keep_aggregate(Gbench *gbench, const char *stem)
{
    for (const char *const *ending = NAMES("_median", "_mean"); *ending; ending++) {
        g_autofree char *name = g_strconcat(stem, *ending, NULL);
        Benchmark *benchmark = g_hash_table_lookup(gbench->by_name, name);
        if (!benchmark)
            continue;
        g_hash_table_remove(gbench->by_name, name);
        text_take(&benchmark->name, g_strdup(stem));
        return TRUE;
    }
    return FALSE;
}

/* Old files and CSV mark an aggregate only by the end of its name, and a benchmark may well be called BM_mean. Such
 * a row is a benchmark unless it follows its stem's repetitions, or until a _stddev follows it. */
static gboolean take_unmarked_aggregate(Gbench *gbench, const GbenchRow *row)
{
    static const char *const usual[] = {"_mean", "_median", "_stddev", "_cv", NULL};
    const char *ending = strrchr(row->name, '_');
    if (!ending)
        return FALSE;
    g_autofree char *stem = g_strndup(row->name, ending - row->name);
    Benchmark *sampled = g_hash_table_lookup(gbench->by_name, stem);
    if (sampled) {
        gboolean users_own = sampled->summarised && row->iterations == block_length(sampled->block);
        if (users_own || g_strv_contains(usual, ending)) {
            sampled->summarised = TRUE;
            return TRUE;
        }
    }
    if (g_str_equal(ending, "_stddev")) {
        if (!gbench->import->options->aggregates || !keep_aggregate(gbench, stem))
            left_out_add(&gbench->unsampled, "'%.80s'", stem);
        take_back(gbench, stem, "_mean");
        take_back(gbench, stem, "_median");
    }
    return g_strv_contains((const char *const[]){"_stddev", "_cv", "_BigO", "_RMS", NULL}, ending);
}

static gboolean take_aggregate(Gbench *gbench, const GbenchRow *row)
{
    if (!row->run_type)
        return take_unmarked_aggregate(gbench, row);
    if (!g_str_equal(row->run_type, "aggregate"))
        return FALSE;
    gboolean is_central = g_str_has_suffix(row->name, "_mean") || g_str_has_suffix(row->name, "_median");
    if (gbench->import->options->aggregates)
        return take_unmarked_aggregate(gbench, row) || !is_central;
    if (!g_str_has_suffix(row->name, "_mean"))
        return TRUE;
    g_autofree char *stem = g_strndup(row->name, strlen(row->name) - strlen("_mean"));
    Benchmark *sampled = g_hash_table_lookup(gbench->by_name, text_or(row->run_name, stem));
    if (sampled)
        sampled->summarised = TRUE;
    else
        left_out_add(&gbench->unsampled, "'%.80s'", stem);
    return TRUE;
}

static char *index_key(const GbenchRow *row)
{
    return g_strdup_printf("%d %d %s", row->family, row->instance, row->name);
}

static Benchmark *find_benchmark(const Gbench *gbench, const GbenchRow *row)
{
    Benchmark *benchmark = gbench->latest;
    if (!benchmark || !g_str_equal(benchmark->name, row->name))
        benchmark = g_hash_table_lookup(gbench->by_name, row->name);
    if (!benchmark)
        return NULL;
    if (row->family < 0) {
        gboolean starts_again = row->repetition >= 0 && row->repetition <= benchmark->repetition;
        return benchmark->summarised || starts_again ? NULL : benchmark;
    }
    if (benchmark->family == row->family && benchmark->instance == row->instance)
        return benchmark;
    g_autofree char *key = index_key(row);
    return g_hash_table_lookup(gbench->by_index, key);
}

static Benchmark *add_benchmark(Gbench *gbench, const GbenchRow *row)
{
    Benchmark *benchmark = g_new(Benchmark, 1);
    ColumnSet counts = row->counts_allocations ? COLUMN_BIT(COLUMN_ALLOCATIONS) : 0;
    *benchmark = (Benchmark){g_strdup(row->name), row->family, row->instance,
                             .block = block_new(COLUMN_BIT(COLUMN_WALL) | COLUMN_BIT(COLUMN_CPU) | counts, 4)};
    g_ptr_array_add(gbench->benchmarks, benchmark);
    if (!g_hash_table_insert(gbench->by_name, benchmark->name, benchmark))
        gbench->has_namesakes = TRUE;
    g_hash_table_insert(gbench->by_index, index_key(row), benchmark);
    return benchmark;
}

Block *gbench_take_row(Gbench *gbench, const GbenchRow *row)
{
    if (take_aggregate(gbench, row))
        return NULL;
    Benchmark *benchmark = find_benchmark(gbench, row);
    if (!benchmark || !benchmark->block)
        benchmark = add_benchmark(gbench, row);
    benchmark->repetition = row->repetition;
    benchmark->work = row->work;
    gbench->latest = benchmark;
    if (row->status == STATUS_ACCEPTED)
        return benchmark->block;
    import_no_time(gbench->import, benchmark->block, row->status, row->name, text_or(row->message, "-"));
    return NULL;
}

static int by_index(const void *first, const void *second)
{
    const Benchmark *a = *(Benchmark *const *)first;
    const Benchmark *b = *(Benchmark *const *)second;
    if (a->family != b->family)
        return a->family < b->family ? -1 : 1;
    return (a->instance > b->instance) - (a->instance < b->instance);
}

gboolean gbench_end_process(Gbench *gbench, GError **error)
{
    /* Random interleaving shuffles the rows, and namesakes must get the same numbers in every file. */
    if (gbench->has_namesakes)
        g_ptr_array_sort(gbench->benchmarks, by_index);
    FOR_EACH (Benchmark, benchmark, gbench->benchmarks) {
        if (!benchmark->block)
            continue;
        g_autofree char *name = import_distinct_name(gbench->import, benchmark->name, NULL);
        Series *series = import_series(gbench->import, (Identity){.scenario = name}, error);
        if (!series)
            return FALSE;
        series->reported_work = benchmark->work;
        import_add_block(series, g_steal_pointer(&benchmark->block));
    }
    g_hash_table_remove_all(gbench->import->uses);
    g_hash_table_remove_all(gbench->by_name);
    g_hash_table_remove_all(gbench->by_index);
    g_ptr_array_set_size(gbench->benchmarks, 0);
    gbench->latest = NULL;
    return TRUE;
}

gboolean gbench_finish(Gbench *gbench, GError **error)
{
    static const char cure[] = "run with --benchmark_repetitions=10 --benchmark_report_aggregates_only=false";
    if (!gbench_end_process(gbench, error))
        return FALSE;
    if (gbench->import->study->series->len == 0)
        return fail_input(error, "it has only aggregates, and an audit needs the raw samples; %s", cure);
    g_autofree char *what = g_strconcat("with only aggregates left out; ", cure, NULL);
    left_out_tell(&gbench->unsampled, gbench->import, "benchmark", what);
    return TRUE;
}

const char *gbench_machine(int cpus, double last_cache_kib)
{
    if (cpus == 0)
        return NULL;
    return g_intern_string(format_short("%d CPUs, %s of cache", cpus, format_value(UNIT_KIB, last_cache_kib).s).s);
}

void gbench_set_executable(Software *software, const char *path)
{
    software_set(software, "executable", path && g_str_has_prefix(path, "./") ? path + strlen("./") : path);
}
