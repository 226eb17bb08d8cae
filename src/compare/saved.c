#include "compare/saved.h"

#include "base/doubles.h"
#include "base/each.h"
#include "stats/summary.h"

const char *const finding_names[] = {"slower", "faster", "suspect", "drift", "unchanged", "added", "removed", NULL};

/* A count of 0 is taken for this, so that it has a logarithm. */
static const double LEAST_COUNT = 0.01;

static Measure measure_for(const Series *series, Metric metric)
{
    Work work = series->work.samples > 0 || series->work.bytes > 0 || series->work.flops > 0 ? series->work
                                                                                             : series->reported_work;
    gboolean is_rate = metric_table[metric].is_rate;
    return (Measure){metric, metric_unit(metric, series), is_rate ? metric_numerator(metric, work) : 1,
                     .is_count = metric == METRIC_ALLOCATIONS || metric == METRIC_ALLOCATED_BYTES};
}

static gboolean is_there(const Series *series, const Measure *measure)
{
    return measure->work > 0 &&
           metric_available(metric_table[measure->metric].is_rate ? METRIC_WALL : measure->metric, series);
}

guint measures_of(const Series *series, Metric wanted, Measure measures[MOST_MEASURES])
{
    static const Metric others[MOST_MEASURES - 1] = {METRIC_ALLOCATIONS, METRIC_ALLOCATED_BYTES, METRIC_MEMORY,
                                                     METRIC_BANDWIDTH, METRIC_THROUGHPUT};
    gboolean wants_its_rate = wanted == METRIC_THROUGHPUT && series->reported_as_rate;
    measures[0] = measure_for(series, metric_resolve(wants_its_rate ? METRIC_AUTO : wanted, series));
    guint count = is_there(series, &measures[0]);
    for (size_t i = 0; i < G_N_ELEMENTS(others) && wanted == METRIC_AUTO && count > 0; i++) {
        measures[count] = measure_for(series, others[i]);
        measures[count].mirrors = metric_table[others[i]].is_rate;
        gboolean is_a_workers_memory = others[i] == METRIC_MEMORY && series->variant && !series->is_command;
        count += others[i] != measures[0].metric && !is_a_workers_memory && is_there(series, &measures[count]);
    }
    return count;
}

Ragged *measure_costs(const Measure *measure, const Series *series)
{
    g_autoptr(Ragged) values =
        metric_values(series, metric_table[measure->metric].is_rate ? METRIC_WALL : measure->metric, PHASE_CONFIGURED);
    Ragged *costs = ragged_new(values->count, ragged_total(values));
    for (size_t block = 0; block < values->count; block++) {
        double *out = ragged_end(costs);
        size_t kept = 0;
        for (size_t i = 0; i < ragged_length(values, block); i++) {
            out[kept] = ragged_block(values, block)[i] / measure->work;
            kept += out[kept] > 0 || measure->is_count;
        }
        ragged_close_block(costs, kept, values->origin[block]);
    }
    return costs;
}

GArray *measure_block_medians(const Ragged *costs)
{
    GArray *medians = doubles_new();
    for (size_t block = 0; block < costs->count; block++)
        g_array_append_vals(medians, &(double){summary_median(ragged_block(costs, block), ragged_length(costs, block))},
                            1);
    return medians;
}

double measure_log(const Measure *measure, double cost)
{
    return log(measure->is_count ? fmax(cost, LEAST_COUNT) : cost);
}

double measure_value(const Measure *measure, double cost)
{
    return metric_table[measure->metric].is_rate ? 1 / cost : cost;
}

double measure_ratio(const Measure *measure, double log_ratio)
{
    return measure_value(measure, exp(log_ratio));
}

const char *measure_name(const Measure *measure)
{
    return metric_table[measure->metric == METRIC_RATE ? METRIC_THROUGHPUT : measure->metric].name;
}

gboolean series_only_failed(const Series *series)
{
    guint failed = 0;
    FOR_EACH (Block, block, series->blocks) {
        if (block_length(block) > 0)
            return FALSE;
        failed += block->attempts[STATUS_FAILED];
    }
    return failed > 0;
}
