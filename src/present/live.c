#include "present/live.h"

#include "audit/analysis.h"
#include "audit/dependence.h"
#include "base/doubles.h"
#include "base/each.h"

enum { MOST_RUNNING_CVS = 60 };

LiveBlock *live_block(const Series *series, Metric metric, Column load)
{
    static const char *const names[] = {"kept", "warm-up", "deferred", "invalid or failed"};
    LiveBlock *block = g_new(LiveBlock, 1);
    *block =
        (LiveBlock){figure_new(FIGURE_POINTS, "%s", series->id.scenario), doubles_new(), doubles_new(), .accepted = 0};
    block->figure->y_unit = metric_unit(metric, series);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        Trace *trace = figure_trace(block->figure, names[i]);
        trace->faint = i == LIVE_WARMUP;
        trace->ticks = i >= LIVE_DEFERRED;
    }
    attempt_init(&block->last, 0);
    g_autoptr(GArray) eligible = doubles_new();
    for (guint i = 0; i < series->latest->len; i++) {
        const Attempt *attempt = &g_array_index(series->latest, Attempt, i);
        gboolean accepted = attempt->status == STATUS_ACCEPTED;
        double value = metric_value(metric, series, attempt->values[metric_table[metric].column]);
        LiveTrace trace = attempt->status == STATUS_DEFERRED ? LIVE_DEFERRED : LIVE_LOST;
        if (accepted)
            trace = attempt->order <= series->warmup ? LIVE_WARMUP : LIVE_KEPT;
        trace_add(block->figure->traces->pdata[trace], i + 1, accepted ? value : 0);
        if (trace == LIVE_KEPT && isfinite(value))
            g_array_append_val(eligible, value);
        g_array_append_val(block->loads, attempt->values[load]);
        block->accepted = accepted ? (guint)attempt->order : block->accepted;
        block->last = *attempt;
    }
    const double *values = doubles_of(eligible);
    for (guint count = MAX((int)eligible->len - MOST_RUNNING_CVS, 2); count <= eligible->len; count++)
        g_array_append_vals(block->running_cvs, &(double){summary_cv(values, count)}, 1);
    block->summary = summary_of(values, eligible->len);
    block->confidence = analysis_confidence(metric, &block->summary);
    block->ordering = screen_values(values, eligible->len);
    return block;
}

void live_block_free(LiveBlock *block)
{
    if (!block)
        return;
    figure_free(block->figure);
    g_array_unref(block->loads);
    g_array_unref(block->running_cvs);
    g_free(block);
}

LiveRow *live_row(const Series *series, Metric metric)
{
    g_autoptr(Ragged) eligible = metric_values(series, metric, PHASE_CONFIGURED);
    g_autoptr(GArray) lags = doubles_new();
    LiveRow *row = g_new(LiveRow, 1);
    *row = (LiveRow){series->blocks->len, summary_of(eligible->values, ragged_total(eligible)), NAN, doubles_new(),
                     facts_of(series)};
    for (size_t i = 0; i < eligible->count; i++) {
        double median = summary_median(ragged_block(eligible, i), ragged_length(eligible, i));
        Ordering ordering = screen_values(ragged_block(eligible, i), ragged_length(eligible, i));
        g_array_append_val(row->medians, median);
        if (ordering.screened)
            g_array_append_val(lags, ordering.lag1);
    }
    row->lag1 = summary_median(doubles_of(lags), lags->len);
    return row;
}

void live_row_free(LiveRow *row)
{
    g_array_unref(row->medians);
    g_free(row);
}

double live_attempts(const Study *study, double counts[STATUS_COUNT])
{
    double total = 0;
    for (int status = 0; status < STATUS_COUNT; status++) {
        counts[status] = 0;
        FOR_EACH (Series, series, study->series) {
            FOR_EACH (Block, block, series->blocks)
                counts[status] += block->attempts[status];
            if (series->latest_block && series->latest_block->outcome == OUTCOME_STARTED)
                counts[status] += series->latest_block->attempts[status];
        }
        total += counts[status];
    }
    return total;
}
