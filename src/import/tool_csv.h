/* CSV files whose header shows which tool wrote them, and whose rows are not simply observations. */
#pragma once

#include "base/rows.h"
#include "import/formats.h"

/* The header is the first row that has certain columns. */
typedef struct {
    char separator;
    GStrv names;
    long line;
} ToolHeader;

/* The cell of ROW under the column NAME; empty if there is none. */
const char *tool_csv_cell(const ToolHeader *header, const Rows *row, const char *name);

/* Reads that cell as a number that is not negative. */
gboolean tool_csv_number(const ToolHeader *header, const Rows *row, const char *name, double *number, GError **error);

/* Whether ROW is the header. Where it comes again, files were joined and another process starts. */
gboolean tool_csv_is_header(const ToolHeader *header, const Rows *row);

gboolean tool_csv_rows(const Import *import, const ToolHeader *header, RowHandler handler, void *data, GError **error);

gboolean criterion_csv_read(Import *import, const ToolHeader *header, GError **error);
gboolean gbench_csv_read(Import *import, const ToolHeader *header, GError **error);
gboolean jmh_csv_read(Import *import, const ToolHeader *header, GError **error);
gboolean hyperfine_csv_read(Import *import, const ToolHeader *header, GError **error);
gboolean benchmarkdotnet_csv_read(Import *import, const ToolHeader *header, GError **error);
