/* The tables that set series side by side: roles, contrast and gate. */
#include "audit/groups.h"
#include "base/each.h"
#include "model/facts.h"
#include "present/tables.h"

static double statistic_cv_change(const Series *series, Lens lens, double threshold)
{
    double configured = statistic_cv(series, (Lens){lens.metric, PHASE_CONFIGURED, lens.rule}, threshold);
    double full = statistic_cv(series, (Lens){lens.metric, 0, lens.rule}, threshold);
    return fabs(configured - full) / full;
}

static double statistic_mdd(const Series *series, Lens lens, double threshold)
{
    (void)threshold;
    g_autoptr(Analysis) analysis = analysis_new(series, lens);
    return analysis->mdd;
}

static double statistic_deferred(const Series *series, Lens lens, double threshold)
{
    (void)lens;
    (void)threshold;
    return facts_of(series).deferred_share;
}

static void role_row(Table *table, const GPtrArray *group, const char *quantity, Statistic statistic, Lens lens,
                     double threshold)
{
    const Series *first = group->pdata[0];
    Unit unit = statistic == statistic_n_req ? UNIT_COUNT : UNIT_SHARE;
    if (statistic == statistic_rate) { /* one rule for the whole role, even if the audit is to choose it */
        g_autoptr(Estimates) estimates = estimates_new(first, lens);
        lens.rule = estimates->lens.rule;
    }
    GroupSummary summary = group_summary(group, statistic, lens, threshold);
    table_text(table, first->role);
    table_text(table, first->id.condition);
    table_text(table, metric_table[lens.metric].name);
    table_text(table, phase_name(lens.phase).s);
    table_text(table, quantity);
    table_text(table, statistic == statistic_rate ? rule_name(lens.rule).s : NULL);
    table_number(table, threshold);
    table_quantity(table, unit, summary.median);
    table_quantity(table, unit, summary.context_min);
    table_quantity(table, unit, summary.context_max);
    TABLE_NUMBERS(table, summary.contexts, summary.members);
}

static void roles_rows(Table *table, const Query *query)
{
    g_autoptr(GPtrArray) groups = groups_by(query->series, group_by_role);
    FOR_EACH (GPtrArray, group, groups) {
        Metric metrics[METRIC_COUNT];
        for (guint metric = 0, count = query_metrics_of(query, group->pdata[0], metrics); metric < count; metric++) {
            Lens lens = {metrics[metric], query->phase, query->rules[0]};
            role_row(table, group, "cv", statistic_cv, lens, NAN);
            role_row(table, group, "cv_change", statistic_cv_change, lens, NAN);
            role_row(table, group, "mdd", statistic_mdd, lens, NAN);
            for (guint i = 0; i < query->threshold_count; i++)
                role_row(table, group, "n_req", statistic_n_req, lens, query->thresholds[i]);
            for (guint i = 0; i < query->rule_count * query->threshold_count; i++) {
                lens.rule = query->rules[i / query->threshold_count];
                role_row(table, group, "rate", statistic_rate, lens, query->thresholds[i % query->threshold_count]);
            }
        }
    }
}

const TableKind roles_table = {
    "roles",
    "Each role's median over its measured conditions, with the range over contexts",
    (const TableColumn[]){
        {"role", .traits = TRAIT_KEY | TRAIT_TEXT},
        {"condition", .traits = KEY_TEXT},
        {"metric", .traits = KEY_TEXT},
        {"phase", .traits = KEY_TEXT},
        {"quantity", .traits = KEY_TEXT},
        {"rule", .traits = KEY_TEXT},
        {"threshold", UNIT_SHARE, TRAIT_KEY},
        {"median", UNIT_PLAIN, 0},
        {"context_min", UNIT_PLAIN, 0},
        {"context_max", UNIT_PLAIN, 0},
        {"contexts", UNIT_COUNT, TRAIT_SHARED},
        {"members", UNIT_COUNT, TRAIT_SHARED},
        {0},
    },
    .query_rows = roles_rows,
};

static char *group_by_configuration(const Series *series)
{
    return g_strdup_printf("%s\n%s\n%d", series->id.context, series->id.scenario, series->id.threads);
}

static void contrast_row(Table *table, const Query *query, const Series *const sides[2], Lens lens)
{
    g_autoptr(Estimates) settled = estimates_new(sides[0], lens);
    lens = settled->lens;
    double threshold = query_threshold(query);
    table_text(table, sides[0]->id.context);
    table_text(table, sides[0]->id.scenario);
    table_number(table, sides[0]->id.threads ? (double)sides[0]->id.threads : NAN);
    table_text(table, sides[0]->id.condition);
    table_text(table, sides[1]->id.condition);
    table_text(table, metric_table[lens.metric].name);
    table_text(table, phase_name(lens.phase).s);
    table_text(table, rule_name(lens.rule).s);
    table_number(table, threshold);
    static const Statistic statistics[] = {statistic_median, statistic_cv, statistic_rate, statistic_deferred};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(statistics); i++)
        table_quantity(table, i < 2 ? metric_unit(lens.metric, sides[0]) : UNIT_SHARE,
                       statistics[i / 2](sides[i % 2], lens, threshold));
}

static void contrast_rows(Table *table, const Query *query)
{
    g_autoptr(GPtrArray) groups = groups_by(query->series, group_by_configuration);
    FOR_EACH (GPtrArray, group, groups) {
        const Series *other = group->pdata[group->len - 1];
        FOR_EACH (Series, series, group)
            other = g_str_equal(series->id.condition, "reference") ? series : other;
        Metric metrics[METRIC_COUNT];
        guint count = query_metrics_of(query, other, metrics);
        FOR_EACH (Series, series, group)
            for (guint i = 0; series != other && i < count * query->rule_count; i++)
                contrast_row(table, query, (const Series *[]){series, other},
                             (Lens){metrics[i / query->rule_count], query->phase, query->rules[i % query->rule_count]});
    }
    if (table_rows(table) == 0)
        table_note(table, "Nothing was measured under two conditions; run with --condition controlled,reference.");
}

const TableKind contrast_table = {
    "contrast",
    "Each condition beside the reference one",
    (const TableColumn[]){
        {"context", .traits = KEY_TEXT},
        {"scenario", .traits = TRAIT_KEY | TRAIT_TEXT},
        {"threads", UNIT_COUNT, TRAIT_KEY | TRAIT_SHARED},
        {"condition", .traits = KEY_TEXT},
        {"other", .traits = KEY_TEXT},
        {"metric", .traits = KEY_TEXT},
        {"phase", .traits = KEY_TEXT},
        {"rule", .traits = KEY_TEXT},
        {"threshold", UNIT_SHARE, TRAIT_KEY | TRAIT_SHARED},
        {"median", UNIT_PLAIN, 0},
        {"other_median", UNIT_PLAIN, 0},
        {"cv", UNIT_SHARE, 0},
        {"other_cv", UNIT_SHARE, 0},
        {"rate", UNIT_SHARE, 0},
        {"other_rate", UNIT_SHARE, 0},
        {"deferred", UNIT_SHARE, 0},
        {"other_deferred", UNIT_SHARE, 0},
        {0},
    },
    .query_rows = contrast_rows,
    .note = "This is a contrast, not a cause: the conditions differ in several ways at once.",
};

static char *group_by_condition(const Series *series)
{
    return g_strconcat(series->id.context, "\n", series->id.condition, NULL);
}

static void gate_rows(Table *table, const Query *query)
{
    g_autoptr(GPtrArray) groups = groups_by(query->series, group_by_condition);
    FOR_EACH (GPtrArray, group, groups) {
        const Series *first = group->pdata[0];
        Metric metrics[METRIC_COUNT];
        for (guint i = 0, count = query_metrics_of(query, first, metrics); i < count; i++) {
            Lens lens = {metrics[i], query->phase, query->rules[0]};
            table_text(table, first->id.context);
            table_text(table, first->id.condition);
            table_text(table, metric_table[lens.metric].name);
            TABLE_NUMBERS(table, first->gate > 0 ? first->gate : NAN, group->len,
                          group_summary(group, statistic_deferred, lens, NAN).median,
                          group_summary(group, statistic_cv, lens, NAN).median);
        }
    }
}

const TableKind gate_table = {
    "gate",
    "The median share of attempts deferred, and the median CV, for each gate setting",
    (const TableColumn[]){
        {"context", .traits = KEY_TEXT},
        {"condition", .traits = TRAIT_KEY | TRAIT_TEXT},
        {"metric", .traits = KEY_TEXT},
        {"gate", UNIT_SHARE, TRAIT_KEY},
        {"members", UNIT_COUNT, TRAIT_SHARED},
        {"deferred_share", UNIT_SHARE, 0},
        {"cv", UNIT_SHARE, 0},
        {0},
    },
    .query_rows = gate_rows,
};
