#include "present/tables.h"

#include "base/each.h"
#include "base/error.h"
#include "base/parallel.h"
#include "base/text.h"

enum { MOST_NAMED_IN_NOTES = 3 };

const TableKind *const table_kinds[] = {
    &claims_table,   &matrix_table,  &exceedance_table, &dispersion_table, &coverage_table,
    &ordering_table, &screens_table, &phases_table,     &covariates_table, &roles_table,
    &contrast_table, &gate_table,    &energy_table,     &blocks_table,     NULL,
};

static const TableColumn identity_columns[] = {
    {"context", .traits = KEY_TEXT},
    {"condition", .traits = KEY_TEXT},
    {"scenario", .traits = TRAIT_KEY | TRAIT_TEXT},
    {"threads", UNIT_COUNT, TRAIT_KEY | TRAIT_SHARED},
    {"metric", .traits = KEY_TEXT},
    {"phase", .traits = KEY_TEXT},
    {0},
};

const TableKind *table_kind_find(const char *name, GError **error)
{
    const char *names[G_N_ELEMENTS(table_kinds)] = {0};
    for (size_t i = 0; table_kinds[i]; i++) {
        if (text_same_name(name, table_kinds[i]->name))
            return table_kinds[i];
        names[i] = table_kinds[i]->name;
    }
    fail_unknown(error, "table", name, names);
    return NULL;
}

void table_start_row(Table *table, const Series *series, Metric metric, int phase)
{
    table_text(table, series->id.context);
    table_text(table, series->id.condition);
    table_text(table, series->id.scenario);
    table_number(table, series->id.threads ? (double)series->id.threads : NAN);
    table_text(table, metric_table[metric].name);
    table_text(table, phase_name(phase).s);
}

/* One series' rows. */
typedef struct {
    const TableKind *kind;
    const Series *series;
    Table *table;
} SeriesRows;

static Table *empty_table(const TableKind *kind, const Query *query)
{
    Table *table = table_new(kind->title);
    if (kind->series_rows)
        table_add_columns(table, identity_columns);
    table_add_columns(table, kind->columns);
    if (kind->more_columns)
        kind->more_columns(table, query);
    return table;
}

static void build_rows(void *item, void *data)
{
    SeriesRows *part = item;
    const Query *query = data;
    Metric metrics[METRIC_COUNT] = {metric_resolve(query->metrics[0], part->series)};
    guint count = part->kind->any_metric ? 1 : query_metrics_of(query, part->series, metrics);
    part->table = empty_table(part->kind, query);
    for (guint i = 0; i < count; i++)
        part->kind->series_rows(part->table, query, part->series, metrics[i]);
}

static void add_series_rows(Table *table, const TableKind *kind, const Query *query)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
    FOR_EACH (Series, series, query->series)
        g_ptr_array_add(parts, g_memdup2(&(SeriesRows){kind, series, NULL}, sizeof(SeriesRows)));
    parallel_for_each(parts, build_rows, (void *)query);
    g_autoptr(GString) names = g_string_new(NULL);
    guint without = 0;
    FOR_EACH (SeriesRows, part, parts) {
        table_append(table, part->table);
        FOR_EACH (char, note, part->table->notes)
            if (table->notes->len < 10)
                table_note(table, "%s", note);
        if (table_rows(part->table) == 0 && without++ < MOST_NAMED_IN_NOTES)
            text_list_add(names, ", ", "%s", part->series->id.scenario);
        table_free(part->table);
    }
    if (without)
        table_note(table,
                   "%s, such as %s, gave no row: too few observations, or none of this kind. See --table coverage.",
                   format_counted(without, "measured condition").s, names->str);
}

Table *audit_table(const TableKind *kind, const Query *query)
{
    Table *table = empty_table(kind, query);
    if (kind->series_rows)
        add_series_rows(table, kind, query);
    else
        kind->query_rows(table, query);
    if (kind->note)
        table_note(table, "%s", kind->note);
    return table;
}
