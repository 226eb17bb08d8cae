/* The audit's tables. To add one, write its TableKind and list it in tables.c. */
#pragma once

#include "audit/query.h"
#include "report/table.h"

typedef struct {
    const char *name, *title;
    const TableColumn *columns;
    /* Either each series gives its rows, for each metric and on any thread, starting each with table_start_row... */
    void (*series_rows)(Table *table, const Query *query, const Series *series, Metric metric);
    /* ...or the whole query does, and then the columns are all that there are. */
    void (*query_rows)(Table *table, const Query *query);
    /* May be NULL. Adds the columns that depend on the query. */
    void (*more_columns)(Table *table, const Query *query);
    const char *note;
    gboolean any_metric; /* its rows are the same for every metric */
} TableKind;

extern const TableKind claims_table, matrix_table, exceedance_table, dispersion_table, coverage_table, ordering_table,
    screens_table, phases_table, covariates_table, roles_table, contrast_table, gate_table, energy_table, blocks_table;

/* The matrix as it follows an answer. It is not among the kinds that can be asked for. */
extern const TableKind summary_table;

/* NULL-terminated. */
extern const TableKind *const table_kinds[];

const TableKind *table_kind_find(const char *name, GError **error);

Table *audit_table(const TableKind *kind, const Query *query);

#define KEY_TEXT (TRAIT_KEY | TRAIT_TEXT | TRAIT_SHARED)

/* The cells that name the measured condition, its metric and its phase. */
void table_start_row(Table *table, const Series *series, Metric metric, int phase);
