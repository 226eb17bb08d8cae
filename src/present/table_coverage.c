/* The tables of what the record holds: coverage and blocks. */
#include "base/text.h"
#include "model/facts.h"
#include "present/tables.h"

static void add_rule_exclusions(GString *why, const Query *query, const Series *series, Metric metric)
{
    for (guint i = 0; i < query->rule_count; i++) {
        g_autoptr(Estimates) estimates = estimates_new(series, (Lens){metric, query->phase, query->rules[i]});
        ShortText rule = rule_name(estimates->lens.rule);
        guint too_short = estimates->pieces ? 0 : series->blocks->len - (guint)estimates->windows->count;
        if (too_short)
            text_list_add(why, "; ", "%s too short for %s", format_counted(too_short, "block").s, rule.s);
        if (estimates->windows->count < 2)
            text_list_add(why, "; ", "no rate for %s: fewer than two eligible blocks", rule.s);
        else if (estimates->pieces)
            text_list_add(why, "; ", "one block, so %s is within one run", rule.s);
    }
}

static char *describe_exclusions(const Query *query, const Series *series, Metric metric, const Facts *facts)
{
    GString *why = g_string_new(NULL);
    if (facts->uncounted_blocks)
        text_list_add(why, "; ", "%s of %s that %s interrupted, still running or measured again",
                      format_counted(facts->uncounted_rows, "row").s,
                      format_counted(facts->uncounted_blocks, "block").s,
                      facts->uncounted_blocks == 1 ? "was" : "were");
    if (facts->cut_rows)
        text_list_add(why, "; ", "%s missing from a cut file", format_counted(facts->cut_rows, "row").s);
    if (series->duplicates)
        text_list_add(why, "; ", "%s given twice", format_counted(series->duplicates, "sample").s);
    if (facts->short_blocks)
        text_list_add(why, "; ", "%s ended short", format_counted(facts->short_blocks, "block").s);
    if (facts->short_reason)
        text_list_add(why, facts->short_blocks ? ": " : "; ", "%s", facts->short_reason);
    add_rule_exclusions(why, query, series, metric);
    return g_string_free(why, FALSE);
}

static void coverage_rows(Table *table, const Query *query, const Series *series, Metric metric)
{
    Facts facts = facts_of(series);
    g_autoptr(Ragged) eligible = metric_values(series, metric, query->phase);
    g_autofree char *why = describe_exclusions(query, series, metric, &facts);
    table_start_row(table, series, metric, query->phase);
    TABLE_NUMBERS(table, series->target, facts.total);
    table_numbers(table, facts.attempts, STATUS_COUNT);
    TABLE_NUMBERS(table, facts.hashes ? (double)facts.hashes : NAN, series->blocks->len, (double)ragged_total(eligible),
                  facts.deferred_share, facts.effective_threads,
                  series->usable_cpus ? (double)series_oversubscribed(series) : NAN, facts.throttled,
                  facts.uncounted_rows + series->duplicates);
    table_text(table, why);
}

const TableKind coverage_table = {
    "coverage",
    "What was attempted, accepted and left out",
    (const TableColumn[]){
        {"target", UNIT_COUNT, TRAIT_SHARED},
        {"attempts", UNIT_COUNT, 0},
        {"accepted", UNIT_COUNT, 0},
        {"deferred", UNIT_COUNT, 0},
        {"invalid", UNIT_COUNT, 0},
        {"failed", UNIT_COUNT, 0},
        {"hashes", UNIT_COUNT, 0},
        {"blocks", UNIT_COUNT, TRAIT_SHARED},
        {"eligible", UNIT_COUNT, TRAIT_SHARED},
        {"deferred_share", UNIT_SHARE, TRAIT_DATA},
        {"effective_threads", UNIT_COUNT, TRAIT_SHARED},
        {"oversubscribed", .traits = TRAIT_FLAG | TRAIT_SHARED},
        {"throttled_s", UNIT_SECONDS, 0},
        {"excluded", UNIT_COUNT, TRAIT_SHARED},
        {"reason", .traits = TRAIT_TEXT},
        {0},
    },
    coverage_rows,
    .note = "hashes counts distinct outputs: 1 means that the output repeated. excluded counts rows of interrupted or "
            "repeated blocks, not warm-ups.",
    .any_metric = TRUE,
};

static void blocks_rows(Table *table, const Query *query, const Series *series, Metric metric)
{
    g_autoptr(Ragged) eligible = metric_values(series, metric, query->phase);
    for (guint i = 0, filled = 0; i < series->blocks->len; i++) {
        const Block *block = series->blocks->pdata[i];
        gboolean has_values = filled < eligible->count && eligible->origin[filled] == i;
        Summary summary = summary_of(ragged_block(eligible, filled), has_values ? ragged_length(eligible, filled) : 0);
        filled += has_values;
        table_start_row(table, series, metric, query->phase);
        TABLE_NUMBERS(table, i + 1, abs(block->execution), block->session, block->started, (double)summary.n);
        table_quantity(table, metric_unit(metric, series), summary.median);
        TABLE_NUMBERS(table, summary.cv, block->attempts[STATUS_DEFERRED]);
        table_text(table, outcome_names[block->outcome]);
        table_text(table, series->id.machine);
        table_text(table, block->input ? block->input : query->study->name);
    }
}

const TableKind blocks_table = {
    "blocks",
    "Each block, in starting order",
    (const TableColumn[]){
        {"block", UNIT_COUNT, TRAIT_KEY},
        {"execution", UNIT_COUNT, 0},
        {"session", UNIT_COUNT, 0},
        {"started", UNIT_PLAIN, TRAIT_DATA},
        {"n", UNIT_COUNT, TRAIT_SHARED},
        {"median", UNIT_PLAIN, 0},
        {"cv", UNIT_SHARE, 0},
        {"deferred", UNIT_COUNT, 0},
        {"outcome", .traits = TRAIT_TEXT | TRAIT_SHARED},
        {"machine", .traits = TRAIT_TEXT | TRAIT_SHARED},
        {"input", .traits = TRAIT_TEXT | TRAIT_SHARED},
        {0},
    },
    .series_rows = blocks_rows,
};
