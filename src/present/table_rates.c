/* The tables of exceedance rates: claims, matrix and exceedance. */
#include "model/facts.h"
#include "plan/method.h"
#include "present/tables.h"

static const Tone support_tones[] = {
    [SUPPORT_CAUTIOUS] = TONE_BAD, [SUPPORT_CONDITIONAL] = TONE_WARNING, [SUPPORT_STRONG] = TONE_GOOD};

static void note_caveats(Table *table, const Estimates *estimates)
{
    const Series *series = estimates->series;
    if (estimates->pieces)
        table_note(table,
                   "With one block, the rate is within one run: it hides run-to-run variation. For more blocks: %s",
                   series->more_blocks ? series->more_blocks : "run with --executions 7 --sessions 3");
    if (series_oversubscribed(series))
        table_note(table, "%d threads oversubscribe the %s of %s.", series->id.threads,
                   format_counted(series->usable_cpus, "CPU").s, series->id.context);
    if (series->synthetic_load)
        table_note(table, "The context %s ran under synthetic load.", series->id.context);
}

static void note_shortness(Table *table, const Verdict *verdict)
{
    if (verdict->missed == MISS_LASTING)
        table_note(table, "To be strong, it must pass at %s of the threshold too; or if it spans under %s, at %s.",
                   format_value(UNIT_WHOLE_SHARE, method()->long_share).s, format_seconds(method()->lasting_span).s,
                   format_value(UNIT_WHOLE_SHARE, method()->short_share).s);
}

static void add_drawn_columns(Table *table, const Query *query)
{
    static const TableColumn drawn[] = {{"exact", UNIT_SHARE, 0}, {"draws", UNIT_COUNT, TRAIT_SHARED}, {0}};
    if (query->draws)
        table_add_columns(table, drawn);
}

static void claims_rows(Table *table, const Query *query, const Series *series, Metric metric)
{
    for (guint rule = 0; rule < query->rule_count; rule++) {
        g_autoptr(Analysis) analysis = analysis_new(series, (Lens){metric, query->phase, query->rules[rule]});
        const Estimates *estimates = analysis->estimates;
        g_autofree double *drawn =
            query->draws ? estimates_draw(estimates, PAIRING_CROSS_BLOCK, query->draws, query->seed, NULL) : NULL;
        for (guint i = 0; i < query->threshold_count; i++) {
            Verdict verdict = analysis_verdict(analysis, query->thresholds[i]);
            note_shortness(table, &verdict);
            table_start_row(table, series, metric, query->phase);
            table_text(table, rule_name(estimates->lens.rule).s);
            TABLE_NUMBERS(table, verdict.threshold,
                          drawn ? pairing_drawn_rate(drawn, query->draws, verdict.threshold) : verdict.rate, verdict.se,
                          (double)analysis->blocks, analysis->n_obs, verdict.n_req, verdict.blocks_req, analysis->mdd,
                          analysis->noise_floor);
            table_verdict(table, support_names[verdict.support], support_tones[verdict.support]);
            table_text(table, estimates->pieces ? "within one run" : NULL);
            if (query->draws)
                TABLE_NUMBERS(table, verdict.rate, query->draws);
        }
        note_caveats(table, estimates);
    }
}

const TableKind claims_table = {
    "claims",
    "Exceedance rates, planning numbers and the support for a claim",
    (const TableColumn[]){
        {"rule", .traits = KEY_TEXT},
        {"threshold", UNIT_SHARE, TRAIT_KEY},
        {"rate", UNIT_SHARE, 0},
        {"se", UNIT_SHARE, 0},
        {"blocks", UNIT_COUNT, TRAIT_SHARED},
        {"n_obs", UNIT_COUNT, TRAIT_SHARED},
        {"n_req", UNIT_COUNT, 0},
        {"blocks_req", UNIT_COUNT, 0},
        {"mdd", UNIT_SHARE, 0},
        {"noise_floor", UNIT_SHARE, 0},
        {"support", .traits = TRAIT_TEXT},
        {"scope", .traits = TRAIT_TEXT | TRAIT_SHARED},
        {0},
    },
    claims_rows,
    .more_columns = add_drawn_columns,
};

static void add_matrix_columns(Table *table, const Query *query)
{
    for (guint i = 0; i < query->threshold_count; i++)
        table_add_columns(
            table, (const TableColumn[]){
                       {format_short("over %s", format_percent(query->thresholds[i]).s).s, .traits = TRAIT_TEXT}, {0}});
    table_add_columns(table, (const TableColumn[]){{"floor", UNIT_SHARE, 0}, {0}});
}

/* In a SUMMARY the rates are whole percents, which leaves room for the median. */
static void add_matrix_rows(Table *table, const Query *query, const Series *series, Metric metric, gboolean summary)
{
    for (guint rule = 0; rule < query->rule_count; rule++) {
        g_autoptr(Analysis) analysis = analysis_new(series, (Lens){metric, query->phase, query->rules[rule]});
        table_start_row(table, series, metric, query->phase);
        table_text(table, rule_name(analysis->estimates->lens.rule).s);
        table_number(table, (double)analysis->blocks);
        if (summary)
            table_quantity(table, metric_unit(metric, series), analysis->summary.median);
        for (guint i = 0; i < query->threshold_count; i++) {
            Verdict verdict = analysis_verdict(analysis, query->thresholds[i]);
            ShortText rate = format_value(summary ? UNIT_WHOLE_SHARE : UNIT_SHARE, verdict.rate);
            note_shortness(table, &verdict);
            table_verdict(table, format_short("%*s %s", summary ? 3 : 5, rate.s, support_names[verdict.support]).s,
                          support_tones[verdict.support]);
        }
        table_number(table, analysis->noise_floor);
        note_caveats(table, analysis->estimates);
    }
}

static void matrix_rows(Table *table, const Query *query, const Series *series, Metric metric)
{
    add_matrix_rows(table, query, series, metric, FALSE);
}

static void summary_rows(Table *table, const Query *query, const Series *series, Metric metric)
{
    add_matrix_rows(table, query, series, metric, TRUE);
}

static const char MATRIX_TITLE[] = "How often do two runs of the same thing differ by more than a threshold?";

const TableKind summary_table = {
    "summary",
    MATRIX_TITLE,
    (const TableColumn[]){{"rule", .traits = KEY_TEXT}, {"blocks", UNIT_COUNT, TRAIT_SHARED}, {.name = "median"}, {0}},
    summary_rows,
    .more_columns = add_matrix_columns,
};

const TableKind matrix_table = {
    "matrix",
    MATRIX_TITLE,
    (const TableColumn[]){{"rule", .traits = KEY_TEXT}, {"blocks", UNIT_COUNT, TRAIT_SHARED}, {0}},
    matrix_rows,
    .more_columns = add_matrix_columns,
    .note = "The floor is the noise floor: the least difference that identical runs seldom show.",
};

static void pairing_rows(Table *table, const Query *query, const Estimates *estimates, Pairing pairing)
{
    double exact[QUERY_MOST_CHOICES];
    gboolean has_exact = estimates_exact(estimates, pairing, query->thresholds, query->threshold_count, exact);
    int draws = query->draws || pairing != PAIRING_RANDOM_SPLIT ? query->draws : method()->draws;
    g_autofree double *drawn = draws ? estimates_draw(estimates, pairing, draws, query->seed, NULL) : NULL;
    for (guint i = 0; (has_exact || drawn) && i < query->threshold_count; i++) {
        table_start_row(table, estimates->series, estimates->lens.metric, query->phase);
        table_text(table, rule_name(estimates->lens.rule).s);
        table_text(table, pairing_names[pairing]);
        TABLE_NUMBERS(table, query->thresholds[i],
                      drawn ? pairing_drawn_rate(drawn, draws, query->thresholds[i]) : exact[i]);
        if (query->draws)
            TABLE_NUMBERS(table, has_exact ? exact[i] : NAN, draws);
    }
}

static void exceedance_rows(Table *table, const Query *query, const Series *series, Metric metric)
{
    for (guint rule = 0; rule < query->rule_count; rule++) {
        g_autoptr(Estimates) estimates = estimates_new(series, (Lens){metric, query->phase, query->rules[rule]});
        for (guint i = 0; i < query->pairing_count; i++)
            pairing_rows(table, query, estimates, query->pairings[i]);
        note_caveats(table, estimates);
    }
}

const TableKind exceedance_table = {
    "exceedance",
    "The share of same-condition pairs that differ by more than a threshold",
    (const TableColumn[]){
        {"rule", .traits = KEY_TEXT},
        {"pairing", .traits = KEY_TEXT},
        {"threshold", UNIT_SHARE, TRAIT_KEY},
        {"rate", UNIT_SHARE, 0},
        {0},
    },
    exceedance_rows,
    .more_columns = add_drawn_columns,
};
