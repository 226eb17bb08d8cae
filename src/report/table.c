#include "report/table.h"

#include <math.h>

#include "base/text.h"

Table *table_new(const char *title)
{
    Table *table = g_new(Table, 1);
    *table = (Table){text_clean(text_or(title, "")), g_array_new(FALSE, FALSE, sizeof(TableColumn)),
                     g_array_new(FALSE, FALSE, sizeof(Cell)), g_string_chunk_new(256),
                     g_ptr_array_new_with_free_func(g_free)};
    return table;
}

Table *table_with(const char *title, const TableColumn *columns)
{
    Table *table = table_new(title);
    table_add_columns(table, columns);
    return table;
}

void table_free(Table *table)
{
    if (!table)
        return;
    g_array_unref(table->columns);
    g_array_unref(table->cells);
    g_string_chunk_free(table->texts);
    g_ptr_array_unref(table->notes);
    g_free(table->title);
    g_free(table);
}

void table_add_columns(Table *table, const TableColumn *columns)
{
    for (; columns->name; columns++) {
        TableColumn column = *columns;
        column.name = g_string_chunk_insert(table->texts, column.name);
        g_array_append_val(table->columns, column);
    }
}

void table_text(Table *table, const char *text)
{
    g_autofree char *clean = text && *text ? text_clean(text) : NULL;
    Cell cell = {NAN, clean ? g_string_chunk_insert_const(table->texts, clean) : NULL, UNIT_PLAIN, TONE_PLAIN};
    g_array_append_val(table->cells, cell);
}

void table_verdict(Table *table, const char *text, Tone tone)
{
    table_text(table, text);
    g_array_index(table->cells, Cell, table->cells->len - 1).tone = tone;
}

void table_quantity(Table *table, Unit unit, double number)
{
    Cell cell = {isfinite(number) ? number : NAN, NULL, unit, TONE_PLAIN};
    g_array_append_val(table->cells, cell);
}

void table_number(Table *table, double number)
{
    table_quantity(table, table_column(table, table->cells->len % table->columns->len)->unit, number);
}

void table_numbers(Table *table, const double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        table_number(table, numbers[i]);
}

void table_append(Table *table, const Table *rows)
{
    for (guint i = 0; i < rows->cells->len; i++) {
        Cell cell = g_array_index(rows->cells, Cell, i);
        cell.text = cell.text ? g_string_chunk_insert_const(table->texts, cell.text) : NULL;
        g_array_append_val(table->cells, cell);
    }
}

void table_note(Table *table, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!g_ptr_array_find_with_equal_func(table->notes, note, g_str_equal, NULL))
        g_ptr_array_add(table->notes, g_steal_pointer(&note));
}

guint table_find_column(const Table *table, const char *name)
{
    guint column = 0;
    while (!g_str_equal(table_column(table, column)->name, name))
        column++;
    return column;
}

const char *table_show(const Table *table, guint row, guint column, ShortText *buffer)
{
    const Cell *cell = table_cell(table, row, column);
    unsigned traits = table_column(table, column)->traits;
    if (cell->text || (traits & TRAIT_TEXT))
        return text_or(cell->text, traits & TRAIT_DRAWING ? " " : "-");
    if ((traits & TRAIT_FLAG) && !isnan(cell->number))
        return cell->number != 0 ? "yes" : "no";
    gboolean typed = (traits & TRAIT_KEY) && cell->unit == UNIT_SHARE && !isnan(cell->number);
    *buffer = typed ? format_percent(cell->number) : format_value(cell->unit, cell->number);
    return buffer->s;
}

int table_column_width(const Table *table, guint column)
{
    int width = text_width(table_column(table, column)->name);
    for (guint row = 0; row < table_rows(table); row++) {
        ShortText buffer;
        width = MAX(width, text_width(table_show(table, row, column, &buffer)));
    }
    return width;
}

static gboolean same_cell(const Cell *a, const Cell *b)
{
    return a->text == b->text && (a->number == b->number || (isnan(a->number) && isnan(b->number)));
}

GArray *table_shown_columns(const Table *table, GString *shared)
{
    GArray *shown = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint column = 0; column < table->columns->len; column++) {
        const TableColumn *about = table_column(table, column);
        gboolean constant = table_rows(table) > 0;
        for (guint row = 1; constant && row < table_rows(table); row++)
            constant = same_cell(table_cell(table, row, column), table_cell(table, 0, column));
        gboolean empty = constant && !table_cell(table, 0, column)->text && isnan(table_cell(table, 0, column)->number);
        ShortText buffer;
        if (empty || (about->traits & TRAIT_DATA))
            continue;
        if (constant && (about->traits & TRAIT_SHARED))
            text_list_add(shared, ", ", "%s %s", about->name, table_show(table, 0, column, &buffer));
        else
            g_array_append_val(shown, column);
    }
    return shown;
}
