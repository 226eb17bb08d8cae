#include "audit/dependence.h"

#include "base/doubles.h"
#include "base/each.h"
#include "plan/method.h"

Ordering screen_values(const double *values, size_t count)
{
    return ordering_of(values, count, method()->least_screened, method()->alpha);
}

Screens screen_blocks(const Ragged *eligible)
{
    Screens screens = {0};
    for (size_t i = 0; i < eligible->count; i++) {
        Ordering ordering = screen_values(ragged_block(eligible, i), ragged_length(eligible, i));
        screens.screened += ordering.screened;
        screens.lag1_share += ordering.lag1_flagged;
        screens.trend_share += ordering.trend_flagged;
    }
    screens.lag1_share /= (double)screens.screened;
    screens.trend_share /= (double)screens.screened;
    return screens;
}

double screen_covariate(const Series *series, Metric metric, int phase, Column covariate, size_t *count)
{
    metric = metric_resolve(metric, series);
    g_autoptr(GArray) values = doubles_new();
    g_autoptr(GArray) covariates = doubles_new();
    FOR_EACH (Block, block, series->blocks) {
        const double *recorded = block_column(block, metric_table[metric].column);
        const double *beside = covariate == metric_table[metric].column ? NULL : block_column(block, covariate);
        for (guint row = phase_skip(phase, series); recorded && beside && row < block_length(block); row++) {
            double value = metric_value(metric, series, recorded[row * block_stride(block)]);
            if (isfinite(value + beside[row * block_stride(block)])) {
                g_array_append_val(values, value);
                g_array_append_val(covariates, beside[row * block_stride(block)]);
            }
        }
    }
    *count = values->len;
    return ordering_spearman(doubles_of(values), doubles_of(covariates), values->len);
}
