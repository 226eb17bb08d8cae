/* Finding the columns of a record's file by their names, and reading a row's cells by what they mean. */
#pragma once

#include "base/rows.h"
#include "record/format.h"

/* "Column" here is one of format.h's numbers, and "place" is where the file has it. */
typedef struct {
    RecordFile file;
    int width;                 /* 0 until the header is read */
    int places[ATTEMPT_CELLS]; /* -1 if the file lacks it */
} Layout;

/* Unknown names are ignored. It is an error only if a column is missing that no row can be understood without. */
gboolean layout_read_header(Layout *layout, const Rows *header, GError **error);

typedef struct {
    const Layout *layout;
    const Rows *rows;
} Row;

/* Empty if the file lacks the column. */
const char *row_text(Row row, int column);

/* Reads COUNT columns from FIRST on. An empty cell is NaN. */
gboolean row_numbers(Row row, int first, int count, double *numbers, GError **error);

/* An empty cell is 0. */
gboolean row_count(Row row, int column, int *count, GError **error);

gboolean row_choice(Row row, int column, const char *const *names, int *choice, GError **error);
