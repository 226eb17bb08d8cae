#include "model/metric.h"

#include "base/each.h"
#include "base/error.h"
#include "base/text.h"

const MetricInfo metric_table[METRIC_COUNT] = {
    [METRIC_AUTO] = {"auto", "wall time", COLUMN_WALL, UNIT_NS},
    [METRIC_WALL] = {"wall", "wall time", COLUMN_WALL, UNIT_NS, .less = "faster", .more = "slower"},
    [METRIC_CPU] = {"cpu", "CPU time", COLUMN_CPU, UNIT_NS, .less = "faster in CPU time", .more = "slower in CPU time"},
    [METRIC_RATE] = {"rate", "rate", COLUMN_WALL, UNIT_PER_SECOND, .is_rate = TRUE},
    [METRIC_GFLOPS] = {"gflops", "GFLOP/s", COLUMN_WALL, UNIT_GFLOPS, .is_rate = TRUE, .less = "lower in GFLOP/s",
                       .more = "higher in GFLOP/s"},
    [METRIC_BANDWIDTH] = {"bandwidth", "bandwidth", COLUMN_WALL, UNIT_GB_PER_SECOND, .is_rate = TRUE,
                          .less = "lower in bandwidth", .more = "higher in bandwidth"},
    [METRIC_THROUGHPUT] = {"throughput", "throughput", COLUMN_WALL, UNIT_PER_SECOND, .is_rate = TRUE,
                           .less = "lower in throughput", .more = "higher in throughput"},
    [METRIC_ENERGY] = {"energy", "energy above idle", COLUMN_ENERGY, UNIT_JOULES, .less = "lower in energy",
                       .more = "higher in energy"},
    [METRIC_ENERGY_RAW] = {"energy-raw", "energy", COLUMN_ENERGY_RAW, UNIT_JOULES},
    [METRIC_WATTS] = {"watts", "power", COLUMN_WATTS, UNIT_WATTS},
    [METRIC_MEMORY] = {"memory", "peak memory", COLUMN_PEAK_RSS, UNIT_KIB, .less = "lower in peak memory",
                       .more = "higher in peak memory"},
    [METRIC_ALLOCATIONS] = {"allocations", "allocations", COLUMN_ALLOCATIONS, UNIT_COUNT},
    [METRIC_ALLOCATED_BYTES] = {"allocated", "bytes allocated", COLUMN_ALLOCATED_BYTES, UNIT_BYTES},
};

GStrv metric_names(gboolean comparable)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (Metric metric = METRIC_WALL; metric < METRIC_COUNT; metric++)
        if (!comparable || metric_table[metric].less)
            g_strv_builder_add(names, metric_table[metric].name);
    return g_strv_builder_end(names);
}

Metric metric_find(const char *name, gboolean comparable, GError **error)
{
    for (Metric metric = METRIC_WALL; metric < METRIC_COUNT; metric++)
        if (text_same_name(name, metric_table[metric].name) && (!comparable || metric_table[metric].less))
            return metric;
    g_auto(GStrv) names = metric_names(comparable);
    fail_unknown(error, "metric", name, (const char *const *)names);
    return METRIC_AUTO;
}

double metric_numerator(Metric metric, Work work)
{
    if (metric == METRIC_GFLOPS)
        return work.flops;
    if (metric == METRIC_BANDWIDTH)
        return work.bytes;
    return 1e9 * (metric == METRIC_THROUGHPUT ? work.samples : 1);
}

static gboolean has_column(const Series *series, Column column)
{
    FOR_EACH (Block, block, series->blocks) {
        const double *values = block_column(block, column);
        for (guint row = 0; values && row < block_length(block); row++)
            if (!isnan(values[row * block_stride(block)]))
                return TRUE;
    }
    return FALSE;
}

gboolean metric_available(Metric metric, const Series *series)
{
    metric = metric_resolve(metric, series);
    return has_column(series, metric_table[metric].column) &&
           (!metric_table[metric].is_rate || metric_numerator(metric, series->work) > 0);
}

Metric metric_resolve(Metric metric, const Series *series)
{
    static const Metric preferred[] = {METRIC_WALL, METRIC_CPU, METRIC_ENERGY, METRIC_MEMORY};
    for (size_t i = 0; metric == METRIC_AUTO && !series->reported_as_rate && i < G_N_ELEMENTS(preferred); i++)
        if (has_column(series, metric_table[preferred[i]].column))
            return preferred[i];
    if (metric == METRIC_AUTO)
        return series->reported_as_rate ? METRIC_RATE : METRIC_WALL;
    if (metric != METRIC_RATE || series->unitless)
        return metric;
    if (series->work.samples > 0)
        return METRIC_THROUGHPUT;
    if (series->work.bytes > 0)
        return METRIC_BANDWIDTH;
    return series->work.flops > 0 ? METRIC_GFLOPS : METRIC_RATE;
}

Unit metric_unit(Metric metric, const Series *series)
{
    metric = metric_resolve(metric, series);
    return series->unitless && metric_table[metric].column <= COLUMN_CPU ? UNIT_PLAIN : metric_table[metric].unit;
}

double metric_value(Metric metric, const Series *series, double recorded)
{
    if (!metric_table[metric].is_rate)
        return recorded;
    double numerator = metric_numerator(metric, series->work);
    return numerator > 0 ? (series->unitless ? 1 : numerator) / recorded : NAN;
}

int phase_skip(int phase, const Series *series)
{
    return phase == PHASE_CONFIGURED ? series->warmup : phase;
}

Ragged *metric_values(const Series *series, Metric metric, int phase)
{
    metric = metric_resolve(metric, series);
    guint skip = (guint)phase_skip(phase, series);
    size_t total = 0;
    FOR_EACH (Block, block, series->blocks)
        total += block_length(block);
    Ragged *eligible = ragged_new(series->blocks->len, total);
    for (guint i = 0; i < series->blocks->len; i++) {
        const Block *block = series->blocks->pdata[i];
        const double *recorded = block_column(block, metric_table[metric].column);
        size_t stride = block_stride(block);
        double *out = ragged_end(eligible);
        size_t count = 0;
        for (guint row = skip; recorded && row < block_length(block); row++) {
            out[count] = metric_value(metric, series, recorded[row * stride]);
            count += out[count] >= 0 && out[count] < 1e150;
        }
        ragged_close_block(eligible, count, i);
    }
    return eligible;
}

ShortText phase_name(int phase)
{
    if (phase <= 0)
        return phase == 0 ? (ShortText){"full"} : (ShortText){"configured"};
    return format_short("skip-%d", phase);
}

ShortText phase_phrase(int phase, const Series *series)
{
    if (phase == PHASE_CONFIGURED && !series)
        return (ShortText){"warm-up excluded"};
    int skip = series ? phase_skip(phase, series) : phase;
    if (skip == 0)
        return (ShortText){"all observations"};
    return format_short(phase == PHASE_CONFIGURED ? "warm-up of %d excluded" : "first %d excluded", skip);
}
