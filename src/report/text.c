/* Plain text. A table that is too wide goes on below, with its key columns again. */
#include "base/text.h"

#include "base/each.h"
#include "report/document.h"

enum { GAP = 2, NARROWEST_TEXT = 12, NARROWEST_KEY = 4 };

typedef struct {
    guint index;
    int width;
    gboolean key, text;
} Shown;

static void write_wrapped(GString *out, const char *text, int width)
{
    g_auto(GStrv) lines = text_wrap(text, width ? width : G_MAXINT);
    for (char **line = lines; *line; line++)
        g_string_append_printf(out, "%s\n", *line);
}

static int total_width(const GArray *columns, gboolean keys_only)
{
    int total = -GAP;
    for (guint i = 0; i < columns->len; i++) {
        const Shown *column = &g_array_index(columns, Shown, i);
        total += column->key || !keys_only ? column->width + GAP : 0;
    }
    return total;
}

/* Takes from the widest text until the columns fit in WIDTH, or all are down to LEAST. */
static void narrow(GArray *columns, gboolean keys_only, int width, int least)
{
    while (total_width(columns, keys_only) > width) {
        Shown *widest = NULL;
        for (guint i = 0; i < columns->len; i++) {
            Shown *column = &g_array_index(columns, Shown, i);
            if (column->text && column->key == keys_only && column->width > (widest ? widest->width : least))
                widest = column;
        }
        if (!widest)
            return;
        widest->width--;
    }
}

static void write_cell(GString *out, const Shown *column, const char *text)
{
    int room = column->width - text_width(text);
    g_string_append_printf(out, "%*s%s%*s", column->text ? 0 : MAX(room, 0), "", text,
                           GAP + (column->text ? MAX(room, 0) : 0), "");
}

static void end_line(GString *out)
{
    while (out->len && out->str[out->len - 1] == ' ')
        g_string_truncate(out, out->len - 1);
    g_string_append_c(out, '\n');
}

/* Long text runs on over several lines, as cutting it could hide what tells two rows apart. */
static void write_row(GString *out, const Table *table, const GArray *columns, guint row)
{
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    guint height = 1;
    for (guint i = 0; i < columns->len; i++) {
        const Shown *column = &g_array_index(columns, Shown, i);
        ShortText buffer;
        g_ptr_array_add(cells, text_wrap(table_show(table, row, column->index, &buffer), column->width));
        height = MAX(height, g_strv_length(cells->pdata[i]));
    }
    for (guint line = 0; line < height; line++) {
        for (guint i = 0; i < columns->len; i++) {
            char **lines = cells->pdata[i];
            write_cell(out, &g_array_index(columns, Shown, i), line < g_strv_length(lines) ? lines[line] : "");
        }
        end_line(out);
    }
}

static void write_columns(GString *out, const Table *table, GArray *columns, int width)
{
    narrow(columns, FALSE, width, NARROWEST_TEXT);
    for (guint i = 0; i < columns->len; i++) {
        const Shown *column = &g_array_index(columns, Shown, i);
        g_autofree char *name = text_fit(table_column(table, column->index)->name, column->width);
        write_cell(out, column, name);
    }
    end_line(out);
    for (guint row = 0; row < table_rows(table); row++)
        write_row(out, table, columns, row);
}

static GArray *measure_columns(const Table *table, GString *shared)
{
    g_autoptr(GArray) indexes = table_shown_columns(table, shared);
    GArray *columns = g_array_new(FALSE, FALSE, sizeof(Shown));
    for (guint i = 0; i < indexes->len; i++) {
        guint index = g_array_index(indexes, guint, i);
        const TableColumn *about = table_column(table, index);
        Shown column = {index, text_width(about->name), (about->traits & TRAIT_KEY) != 0,
                        (about->traits & TRAIT_TEXT) != 0};
        for (guint row = 0; row < table_rows(table); row++) {
            ShortText buffer;
            column.width = MAX(column.width, text_width(table_show(table, row, index, &buffer)));
        }
        g_array_append_val(columns, column);
    }
    return columns;
}

static void write_parts(GString *out, const Table *table, GArray *all, int width)
{
    int room_for_values = MIN(total_width(all, FALSE) - total_width(all, TRUE), MAX(width / 4, 18));
    narrow(all, TRUE, width - room_for_values, NARROWEST_KEY);
    g_autoptr(GArray) part = g_array_new(FALSE, FALSE, sizeof(Shown));
    for (guint i = 0; i < all->len; i++)
        if (g_array_index(all, Shown, i).key)
            g_array_append_val(part, g_array_index(all, Shown, i));
    guint keys = part->len;
    for (guint i = 0; i < all->len; i++) {
        const Shown *column = &g_array_index(all, Shown, i);
        int least = column->text ? MIN(column->width, 2 * NARROWEST_TEXT) : column->width;
        if (column->key)
            continue;
        if (part->len > keys && total_width(part, FALSE) + GAP + least > width) {
            write_columns(out, table, part, width);
            g_string_append_c(out, '\n');
            g_array_set_size(part, keys);
        }
        g_array_append_vals(part, column, 1);
    }
    write_columns(out, table, part, width);
}

static void write_table(GString *out, const Table *table, int width)
{
    g_autoptr(GString) shared = g_string_new(NULL);
    g_autoptr(GArray) columns = measure_columns(table, shared);
    write_wrapped(out, table->title, width);
    write_wrapped(out, shared->str, width);
    if (*table->title || shared->len)
        g_string_append_c(out, '\n');
    if (table_rows(table))
        write_parts(out, table, columns, width ? width : G_MAXINT / 4);
    else
        g_string_append(out, "(no rows)\n");
    if (table->notes->len)
        g_string_append_c(out, '\n');
    FOR_EACH (char, note, table->notes)
        write_wrapped(out, note, width);
}

void write_text(GString *out, const Document *document, int width)
{
    size_t start = out->len;
    FOR_EACH (Part, part, document->parts) {
        if (out->len > start && part->kind != PART_FIGURE && part->kind != PART_CODE)
            g_string_append_c(out, '\n');
        if (part->kind == PART_TABLE)
            write_table(out, part->table, width);
        else if (part->kind == PART_CODE)
            g_string_append_printf(out, "  %s\n", part->text);
        else if (part->text)
            write_wrapped(out, part->text, width);
    }
}
