/* The tables of the screens: ordering, screens and covariates. */
#include "audit/dependence.h"
#include "present/tables.h"

static void ordering_rows(Table *table, const Query *query, const Series *series, Metric metric)
{
    g_autoptr(Ragged) eligible = metric_values(series, metric, query->phase);
    for (size_t i = 0; i < eligible->count; i++) {
        Ordering ordering = screen_values(ragged_block(eligible, i), ragged_length(eligible, i));
        if (!ordering.screened)
            continue;
        table_start_row(table, series, metric, query->phase);
        TABLE_NUMBERS(table, (double)eligible->origin[i] + 1, (double)ragged_length(eligible, i), ordering.lag1,
                      ordering.kendall, ordering.p, ordering.lag1_flagged, ordering.trend_flagged);
    }
}

const TableKind ordering_table = {
    "ordering",
    "Lag-1 autocorrelation and Kendall's trend, in each block",
    (const TableColumn[]){
        {"block", UNIT_COUNT, TRAIT_KEY},
        {"n", UNIT_COUNT, 0},
        {"lag1", UNIT_CORRELATION, 0},
        {"kendall", UNIT_CORRELATION, 0},
        {"p", UNIT_PLAIN, 0},
        {"lag1_flag", .traits = TRAIT_FLAG},
        {"trend_flag", .traits = TRAIT_FLAG},
        {0},
    },
    ordering_rows,
    .note = "The flags are descriptive. For the flagged share of blocks, see --table screens.",
};

static void screens_rows(Table *table, const Query *query, const Series *series, Metric metric)
{
    g_autoptr(Ragged) eligible = metric_values(series, metric, query->phase);
    Screens screens = screen_blocks(eligible);
    table_start_row(table, series, metric, query->phase);
    TABLE_NUMBERS(table, (double)screens.screened, screens.lag1_share, screens.trend_share);
}

const TableKind screens_table = {
    "screens",
    "The share of blocks flagged for lag-1 autocorrelation and for a trend",
    (const TableColumn[]){
        {"screened", UNIT_COUNT, 0}, {"lag1_flagged", UNIT_SHARE, 0}, {"trend_flagged", UNIT_SHARE, 0}, {0}},
    screens_rows,
    .note = "Independent observations would be flagged in about one block of twenty.",
};

static void covariates_rows(Table *table, const Query *query, const Series *series, Metric metric)
{
    for (int covariate = COLUMN_PEAK_RSS; covariate < COLUMN_COUNT; covariate++) {
        size_t count = 0;
        double rho = screen_covariate(series, metric, query->phase, covariate, &count);
        if (count == 0)
            continue;
        table_start_row(table, series, metric, query->phase);
        table_text(table, column_names[covariate]);
        TABLE_NUMBERS(table, (double)count, rho);
    }
}

const TableKind covariates_table = {
    "covariates",
    "Spearman's rho of each observation with what was recorded beside it",
    (const TableColumn[]){
        {"covariate", .traits = TRAIT_KEY | TRAIT_TEXT}, {"n", UNIT_COUNT, 0}, {"spearman", UNIT_CORRELATION, 0}, {0}},
    covariates_rows,
    .note = "These are associations, not causes. A covariate that never changed has none.",
};
