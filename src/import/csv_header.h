/* Finding a CSV file's separator and header, and what its columns mean. */
#pragma once

#include "base/rows.h"
#include "import/formats.h"

enum { CSV_MOST_KEY_COLUMNS = 8 };

typedef struct {
    int count;
    int cells[CSV_MOST_KEY_COLUMNS];
} CellList;

/* Cells are positions in a row, or -1. */
typedef struct {
    char separator;
    long line; /* of the header; 0 if the file is a bare column of numbers */
    GStrv names;
    int values[COLUMN_COUNT];
    double scales[COLUMN_COUNT]; /* to the record's unit; 0 where a time's unit is not known */
    ColumnSet columns;
    CellList scenario, software, execution, session;
    int context, condition, threads, role, order, status, exit_code, unit, hash;
    gboolean paired; /* it has blocks and positions, as a comparison does */
} CsvLayout;

gboolean csv_find_layout(const Import *import, CsvLayout *layout, GError **error);
void csv_layout_clear(CsvLayout *layout);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CsvLayout, csv_layout_clear)

/* Whether a cell is a label such as "Total" or "Average". */
gboolean csv_names_summary(const char *cell);
gboolean csv_fail_on_summary(const char *label, GError **error);

/* A reader of the import's text, which may end its lines with a bare carriage return. */
Rows *csv_rows_new(const Import *import, char separator, RowHandler handler, void *data);
