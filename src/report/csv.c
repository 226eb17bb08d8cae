#include "base/cell.h"
#include "report/document.h"

void write_csv(GString *out, const Table *table)
{
    guint columns = table->columns->len;
    for (guint column = 0; column < columns; column++) {
        cell_append(out, table_column(table, column)->name);
        g_string_append_c(out, column + 1 < columns ? ',' : '\n');
    }
    for (guint row = 0; row < table_rows(table); row++) {
        for (guint column = 0; column < columns; column++) {
            const Cell *cell = table_cell(table, row, column);
            if (cell->text)
                cell_append(out, cell->text);
            else if ((table_column(table, column)->traits & TRAIT_FLAG) && !isnan(cell->number))
                g_string_append(out, cell->number != 0 ? "true" : "false");
            else
                g_string_append(out, format_exact(cell->number).s);
            g_string_append_c(out, column + 1 < columns ? ',' : '\n');
        }
    }
}
