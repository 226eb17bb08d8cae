/* Plain text. A table that is too wide goes on below, with its key columns again. */
#include "base/text.h"

#include "base/each.h"
#include "report/document.h"
#include "report/glyphs.h"

enum { GAP = 2, NARROWEST_TEXT = 12, NARROWEST_KEY = 4 };

typedef struct {
    guint index;
    int width;
    gboolean key, text, drawing;
} Shown;

static void write_in_tone(GString *out, const char *text, Tone tone, TextStyle style)
{
    static const char *const colours[] = {[TONE_GOOD] = "32", [TONE_WARNING] = "33", [TONE_BAD] = "31"};
    if (style.colour && tone != TONE_PLAIN)
        g_string_append_printf(out, "\033[%sm%s\033[m", colours[tone], text);
    else
        g_string_append(out, text);
}

static void write_wrapped(GString *out, const char *text, Tone tone, TextStyle style)
{
    g_auto(GStrv) lines = text_wrap(text, style.width);
    for (char **line = lines; *line; line++) {
        write_in_tone(out, *line, tone, style);
        g_string_append_c(out, '\n');
    }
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
            if (column->text && !column->drawing && column->key == keys_only &&
                column->width > (widest ? widest->width : least))
                widest = column;
        }
        if (!widest)
            return;
        widest->width--;
    }
}

static void write_cell(GString *out, const Shown *column, const char *text, Tone tone, TextStyle style)
{
    int room = MAX(column->width - text_width(text), 0);
    g_autofree char *ascii = column->drawing && !style.unicode ? glyphs_in_ascii(text) : NULL;
    g_string_append_printf(out, "%*s", column->text ? 0 : room, "");
    write_in_tone(out, ascii ? ascii : text, tone, style);
    g_string_append_printf(out, "%*s", GAP + (column->text ? room : 0), "");
}

static void end_line(GString *out)
{
    while (out->len && out->str[out->len - 1] == ' ')
        g_string_truncate(out, out->len - 1);
    g_string_append_c(out, '\n');
}

/* Long text runs on over several lines, as cutting it could hide what tells two rows apart. */
static void write_row(GString *out, const Table *table, const GArray *columns, guint row, TextStyle style)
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
            const Shown *column = &g_array_index(columns, Shown, i);
            write_cell(out, column, line < g_strv_length(lines) ? lines[line] : "",
                       table_cell(table, row, column->index)->tone, style);
        }
        end_line(out);
    }
}

static void write_columns(GString *out, const Table *table, GArray *columns, TextStyle style)
{
    narrow(columns, FALSE, style.width, NARROWEST_TEXT);
    for (guint i = 0; i < columns->len; i++) {
        const Shown *column = &g_array_index(columns, Shown, i);
        g_autofree char *name = text_fit(table_column(table, column->index)->name, column->width);
        write_cell(out, column, name, TONE_PLAIN, style);
    }
    end_line(out);
    for (guint row = 0; row < table_rows(table); row++)
        write_row(out, table, columns, row, style);
}

static GArray *measure_columns(const Table *table, GString *shared)
{
    g_autoptr(GArray) indexes = table_shown_columns(table, shared);
    GArray *columns = g_array_new(FALSE, FALSE, sizeof(Shown));
    for (guint i = 0; i < indexes->len; i++) {
        guint index = g_array_index(indexes, guint, i);
        const TableColumn *about = table_column(table, index);
        Shown column = {index, table_column_width(table, index), (about->traits & TRAIT_KEY) != 0,
                        (about->traits & TRAIT_TEXT) != 0, (about->traits & TRAIT_DRAWING) != 0};
        g_array_append_val(columns, column);
    }
    return columns;
}

static guint count_keys(const GArray *columns)
{
    guint keys = 0;
    for (guint i = 0; i < columns->len; i++)
        keys += g_array_index(columns, Shown, i).key;
    return keys;
}

/* A lone key wraps, if that lets the rest stay in one piece. */
static void write_parts(GString *out, const Table *table, GArray *all, TextStyle style)
{
    int width = style.width;
    int values = total_width(all, FALSE) - total_width(all, TRUE);
    int room_for_values =
        values + NARROWEST_TEXT <= width && count_keys(all) == 1 ? values : MIN(values, MAX(width / 4, 18));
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
            write_columns(out, table, part, style);
            g_string_append_c(out, '\n');
            g_array_set_size(part, keys);
        }
        g_array_append_vals(part, column, 1);
    }
    write_columns(out, table, part, style);
}

static void write_table(GString *out, const Table *table, TextStyle style)
{
    g_autoptr(GString) shared = g_string_new(NULL);
    g_autoptr(GArray) columns = measure_columns(table, shared);
    write_wrapped(out, table->title, TONE_PLAIN, style);
    write_wrapped(out, shared->str, TONE_PLAIN, style);
    if (*table->title || shared->len)
        g_string_append_c(out, '\n');
    if (table_rows(table))
        write_parts(out, table, columns, style);
    else
        g_string_append(out, "(no rows)\n");
    if (table->notes->len)
        g_string_append_c(out, '\n');
    FOR_EACH (char, note, table->notes)
        write_wrapped(out, note, TONE_PLAIN, style);
}

void write_text(GString *out, const Document *document, TextStyle style)
{
    style.width = style.width ? style.width : G_MAXINT / 4;
    size_t start = out->len;
    FOR_EACH (Part, part, document->parts) {
        if (out->len > start && part->kind != PART_FIGURE && part->kind != PART_CODE)
            g_string_append_c(out, '\n');
        if (part->kind == PART_TABLE)
            write_table(out, part->table, style);
        else if (part->kind == PART_CODE)
            g_string_append_printf(out, "  %s\n", part->text);
        else if (part->text)
            write_wrapped(out, part->text, part->tone, style);
    }
}
