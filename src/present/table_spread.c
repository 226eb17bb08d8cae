/* The tables of dispersion: dispersion, phases and energy. */
#include "model/facts.h"
#include "plan/method.h"
#include "present/tables.h"

static Summary summarise(const Series *series, Metric metric, int phase)
{
    g_autoptr(Ragged) eligible = metric_values(series, metric, phase);
    return summary_of(eligible->values, ragged_total(eligible));
}

static void dispersion_rows(Table *table, const Query *query, const Series *series, Metric metric)
{
    Summary summary = summarise(series, metric, query->phase);
    Unit unit = metric_unit(metric, series);
    table_start_row(table, series, metric, query->phase);
    table_number(table, (double)summary.n);
    table_quantity(table, unit, summary.mean);
    table_quantity(table, unit, summary.sd);
    table_number(table, summary.cv);
    table_quantity(table, unit, summary.median);
    table_quantity(table, unit, summary.min);
    table_quantity(table, unit, summary.max);
    table_text(table, analysis_confidence(metric, &summary));
    if (analysis_at_idle(metric, &summary))
        table_note(table, "%s is not distinguishable from idle.", series->id.scenario);
    if (series->unitless)
        table_note(table, "The input does not say in which unit its times are; give it with --unit.");
}

#define SUMMARY_COLUMNS(unit)                                                                                          \
    {"mean", unit, 0}, {"sd", unit, 0}, {"cv", UNIT_SHARE, 0}, {"median", unit, 0}, {"min", unit, 0},                  \
        {"max", unit, 0},                                                                                              \
    {                                                                                                                  \
        "confidence", .traits = TRAIT_TEXT                                                                             \
    }

const TableKind dispersion_table = {
    "dispersion",
    "Dispersion of the eligible observations",
    (const TableColumn[]){{"n", UNIT_COUNT, TRAIT_SHARED}, SUMMARY_COLUMNS(UNIT_PLAIN), {0}},
    .series_rows = dispersion_rows,
};

static void phases_rows(Table *table, const Query *query, const Series *series, Metric metric)
{
    const GArray *skips = method()->skips;
    g_autoptr(Ragged) all = metric_values(series, metric, 0);
    double full = summary_cv(all->values, ragged_total(all));
    for (guint i = 0; i <= skips->len; i++) {
        int phase = i < skips->len ? g_array_index(skips, int, i) : PHASE_CONFIGURED;
        g_autoptr(Ragged) eligible = metric_values(series, metric, phase);
        double cv = summary_cv(eligible->values, ragged_total(eligible));
        table_start_row(table, series, metric, phase);
        TABLE_NUMBERS(table, query_threshold(query), phase_skip(phase, series), (double)ragged_total(eligible), cv,
                      fabs(cv - full) / full, analysis_required(cv, query_threshold(query)));
    }
}

const TableKind phases_table = {
    "phases",
    "How the CV depends on the observations left out of each block",
    (const TableColumn[]){
        {"threshold", UNIT_SHARE, TRAIT_KEY | TRAIT_SHARED},
        {"skip", UNIT_COUNT, 0},
        {"n", UNIT_COUNT, 0},
        {"cv", UNIT_SHARE, 0},
        {"cv_change", UNIT_SHARE, 0},
        {"n_req", UNIT_COUNT, 0},
        {0},
    },
    phases_rows,
    .note = "cv_change is the distance from the full phase's CV, as a share of it.",
};

static void energy_rows(Table *table, const Query *query, const Series *series, Metric metric)
{
    metric = METRIC_ENERGY;
    Summary summary = summarise(series, metric, query->phase);
    if (summary.n == 0)
        return;
    table_start_row(table, series, metric, query->phase);
    TABLE_NUMBERS(table, (double)summary.n, series->energy_warmups, summary.mean, summary.sd, summary.cv,
                  summary.median, summary.min, summary.max);
    table_text(table, analysis_confidence(metric, &summary));
    TABLE_NUMBERS(table, summarise(series, METRIC_ENERGY_RAW, query->phase).mean,
                  summarise(series, METRIC_WATTS, query->phase).mean, facts_of(series).idle_watts);
    table_text(table, analysis_at_idle(metric, &summary) ? "not distinguishable from idle" : NULL);
}

const TableKind energy_table = {
    "energy",
    "Energy above idle, of each run",
    (const TableColumn[]){
        {"runs", UNIT_COUNT, TRAIT_SHARED},
        {"warmups", UNIT_COUNT, TRAIT_SHARED},
        SUMMARY_COLUMNS(UNIT_JOULES),
        {"raw_mean", UNIT_JOULES, 0},
        {"watts", UNIT_WATTS, 0},
        {"idle_watts", UNIT_WATTS, 0},
        {"remark", .traits = TRAIT_TEXT},
        {0},
    },
    energy_rows,
    .note = "RAPL meters whole CPU packages, and not the process.",
    .any_metric = TRUE,
};
