/* Delimited text to rows of cells, with line numbers, on libcsv. */
#pragma once

#include <csv.h>
#include <glib.h>

enum { ROW_MOST_CELLS = 1024, ROW_MOST_BYTES = 1 << 20 };

typedef struct Rows Rows;

/* Returns FALSE to stop, with ERROR set unless stopping is all it wants. Blank rows never arrive. */
typedef gboolean (*RowHandler)(const Rows *row, void *data, GError **error);

struct Rows {
    long line; /* on which the row starts */
    int count;
    char *cells[ROW_MOST_CELLS];
    guint lengths[ROW_MOST_CELLS];

    struct csv_parser parser;
    char *text;
    size_t used;
    long lines_fed;
    char line_end;
    gboolean row_ended, stopped, overflowed;
    const char *path;
    RowHandler handler;
    void *data;
    GError **error;
};

Rows *rows_new(const char *path, char separator, RowHandler handler, void *data);
void rows_free(Rows *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rows, rows_free)

/* FALSE once stopped. Errors from the handler gain the path and line. */
gboolean rows_feed(Rows *rows, const char *bytes, size_t length, GError **error);

/* Delivers a last row that no newline ends. A record's reader never calls this: there, such a row was cut. */
gboolean rows_finish(Rows *rows, GError **error);

/* The cell at INDEX; empty if the row is shorter or INDEX is -1. */
static inline const char *rows_cell(const Rows *row, int index)
{
    return index >= 0 && index < row->count ? row->cells[index] : "";
}

/* Reads up to 15 digits with at most one MARK, exactly; FALSE for anything else. Most cells are like that. */
static inline gboolean rows_plain_number(const char *text, char mark, double *number)
{
    guint64 digits = 0;
    double scale = 1;
    const char *at = text;
    for (; *at >= '0' && *at <= '9'; at++)
        digits = digits * 10 + (guint64)(*at - '0');
    if (at > text && mark && *at == mark)
        for (at++; *at >= '0' && *at <= '9'; at++) {
            digits = digits * 10 + (guint64)(*at - '0');
            scale *= 10;
        }
    *number = scale == 1 ? (double)(gint64)digits : (double)(gint64)digits / scale;
    return !*at && at > text && at - text <= 15;
}
