#include "audit/metric.h"

#include "base/each.h"

const char *const metric_names[] = {"auto",       "wall",   "cpu",        "rate",  "gflops", "bandwidth",
                                    "throughput", "energy", "energy-raw", "watts", "memory", NULL};

static const struct {
    const char *phrase;
    Column column;
    Unit unit;
} metrics[METRIC_COUNT] = {
    [METRIC_AUTO] = {"wall time", COLUMN_WALL, UNIT_NS},
    [METRIC_WALL] = {"wall time", COLUMN_WALL, UNIT_NS},
    [METRIC_CPU] = {"CPU time", COLUMN_CPU, UNIT_NS},
    [METRIC_RATE] = {"rate", COLUMN_WALL, UNIT_PER_SECOND},
    [METRIC_GFLOPS] = {"GFLOP/s", COLUMN_WALL, UNIT_GFLOPS},
    [METRIC_BANDWIDTH] = {"bandwidth", COLUMN_WALL, UNIT_GB_PER_SECOND},
    [METRIC_THROUGHPUT] = {"throughput", COLUMN_WALL, UNIT_PER_SECOND},
    [METRIC_ENERGY] = {"energy above idle", COLUMN_ENERGY, UNIT_JOULES},
    [METRIC_ENERGY_RAW] = {"energy", COLUMN_ENERGY_RAW, UNIT_JOULES},
    [METRIC_WATTS] = {"power", COLUMN_WATTS, UNIT_WATTS},
    [METRIC_MEMORY] = {"peak memory", COLUMN_PEAK_RSS, UNIT_KIB},
};

const char *metric_phrase(Metric metric)
{
    return metrics[metric].phrase;
}

Column metric_column(Metric metric)
{
    return metrics[metric].column;
}

gboolean metric_is_rate(Metric metric)
{
    return metric >= METRIC_RATE && metric <= METRIC_THROUGHPUT;
}

/* What a rate divides by the wall time in nanoseconds. */
static double rate_numerator(Metric metric, const Series *series)
{
    if (metric == METRIC_GFLOPS)
        return series->work.flops;
    if (metric == METRIC_BANDWIDTH)
        return series->work.bytes;
    return 1e9 * (metric == METRIC_THROUGHPUT ? series->work.samples : 1);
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
    return has_column(series, metrics[metric].column) &&
           (!metric_is_rate(metric) || rate_numerator(metric, series) > 0);
}

Metric metric_resolve(Metric metric, const Series *series)
{
    static const Metric preferred[] = {METRIC_WALL, METRIC_CPU, METRIC_ENERGY, METRIC_MEMORY};
    for (size_t i = 0; metric == METRIC_AUTO && !series->reported_as_rate && i < G_N_ELEMENTS(preferred); i++)
        if (has_column(series, metrics[preferred[i]].column))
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
    return series->unitless && metrics[metric].column <= COLUMN_CPU ? UNIT_PLAIN : metrics[metric].unit;
}

double metric_value(Metric metric, const Series *series, double recorded)
{
    if (!metric_is_rate(metric))
        return recorded;
    double numerator = rate_numerator(metric, series);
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
        const double *recorded = block_column(block, metrics[metric].column);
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

Short phase_name(int phase)
{
    if (phase <= 0)
        return phase == 0 ? (Short){"full"} : (Short){"configured"};
    return format_short("skip-%d", phase);
}

Short phase_phrase(int phase, const Series *series)
{
    if (phase == PHASE_CONFIGURED && !series)
        return (Short){"warm-up excluded"};
    int skip = series ? phase_skip(phase, series) : phase;
    if (skip == 0)
        return (Short){"all observations"};
    return format_short(phase == PHASE_CONFIGURED ? "warm-up of %d excluded" : "first %d excluded", skip);
}
