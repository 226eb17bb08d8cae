/* Results to standard output, and everything else to standard error. */
#pragma once

#include "report/document.h"

gboolean output_write(const GString *text, GError **error);

/* One clean line on standard error. */
void output_remark(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* DOCUMENT in a format for people, or TABLE in one for programs, whose notes then go to standard error. */
gboolean output_result(const Document *document, const Table *table, Format format, GError **error);

/* Takes TABLE, and writes it alone. */
gboolean output_table(Table *table, Format format, GError **error);

/* Columns of the terminal behind DESCRIPTOR, or of $COLUMNS; 0 if there is neither. */
int output_width(int descriptor);
