#include "audit/block_step.h"

#include "base/each.h"
#include "stats/significance.h"
#include "stats/steps.h"
#include "stats/summary.h"

/* Noise that lasts for some blocks makes small steps, and is just what an audit is about. */
static const double LEAST_STEP = 0.01, LEAST_IN_SDS = 4;
enum { LEAST_BLOCKS = 10, MOST_BLOCKS = 10000 };

static BlockStep largest_step(const Series *series, Metric metric, int phase)
{
    BlockStep largest = {0};
    g_autoptr(Ragged) values = metric_values(series, metric, phase);
    g_autofree double *logs = g_new(double, values->count + 1);
    for (size_t i = 0; i < values->count; i++) {
        logs[i] = log(summary_median(ragged_block(values, i), ragged_length(values, i)));
        if (!isfinite(logs[i]))
            return largest;
    }
    if (values->count < LEAST_BLOCKS)
        return largest;
    g_autoptr(GArray) levels = steps_find_levels(logs, values->count, LEAST_STEP);
    g_autofree double *residuals = steps_residuals(logs, levels);
    double least = LEAST_IN_SDS * robust_sd(residuals, values->count, 0);
    for (guint i = 1; i < levels->len; i++) {
        const Level *level = &g_array_index(levels, Level, i);
        double change = level->median - level[-1].median;
        if (fabs(change) > least && level->drift == 0 && level[-1].drift == 0) {
            largest = (BlockStep){series, (guint)values->origin[level->start], expm1(change), 0};
            least = fabs(change);
        }
    }
    return largest;
}

BlockStep block_step_find(const GPtrArray *series, Metric metric, int phase)
{
    BlockStep largest = {0};
    guint found = 0;
    FOR_EACH (Series, one, series) {
        if (one->blocks->len < LEAST_BLOCKS || one->blocks->len > MOST_BLOCKS)
            continue;
        BlockStep step = largest_step(one, metric, phase);
        found += step.series != NULL;
        if (fabs(step.change) > fabs(largest.change))
            largest = step;
    }
    largest.others = found - (found > 0);
    return largest;
}
