#include "runner/harness.h"

#include <math.h>

#include "base/text.h"

/* Long enough for Go's collector to come round, and short enough for many blocks. */
static const double GO_RUN_NS = 5e6;
static const char GBENCH_LEAST_SECONDS[] = "0.003";

/* Go matches each level of a name by itself. */
static char *go_pattern(const char *benchmark)
{
    g_auto(GStrv) levels = g_strsplit(benchmark, "/", -1);
    for (char **level = levels; *level; level++)
        text_take(level, text_whole_pattern(*level));
    return g_strjoinv("/", levels);
}

char *harness_run_words(Harness harness, const char *benchmark, int batch, const char *results)
{
    g_autofree char *pattern = harness == HARNESS_GO ? go_pattern(benchmark) : text_whole_pattern(benchmark);
    g_autofree char *quoted = g_shell_quote(pattern);
    if (harness == HARNESS_GBENCH)
        return g_strdup_printf(
            "--benchmark_filter=%s --benchmark_min_time=%s --benchmark_out=%s --benchmark_out_format=json", quoted,
            GBENCH_LEAST_SECONDS, results);
    return g_strdup_printf("-test.run='^$' -test.bench=%s -test.benchmem -test.benchtime=%.0f%s", quoted,
                           batch ? batch : GO_RUN_NS, batch ? "x" : "ns");
}

char *harness_list_words(Harness harness)
{
    return g_strdup(harness == HARNESS_GO ? "-test.list='^Benchmark'" : "--benchmark_list_tests=true");
}

int harness_batch(Harness harness, double operation_ns)
{
    return harness == HARNESS_GO ? (int)CLAMP(round(GO_RUN_NS / operation_ns), 1, 1e9) : 0;
}
