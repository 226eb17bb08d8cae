#include "widgets/rows.h"

#include "base/text.h"
#include "widgets/draw.h"
#include "widgets/zones.h"

enum { GAP = 2, NARROWEST_KEY = 14 };

typedef struct {
    guint index;
    int width;
} Shown;

Style tone_style(Tone tone)
{
    static const Style styles[] = {STYLE_PLAIN, STYLE_GOOD, STYLE_WARNING, STYLE_BAD};
    return styles[tone];
}

static GArray *measure(const Table *table, int *total)
{
    g_autoptr(GString) shared = g_string_new(NULL);
    g_autoptr(GArray) indexes = table_shown_columns(table, shared);
    GArray *columns = g_array_new(FALSE, FALSE, sizeof(Shown));
    *total = -GAP;
    for (guint i = 0; i < indexes->len; i++) {
        guint index = g_array_index(indexes, guint, i);
        g_array_append_vals(columns, &(Shown){index, table_column_width(table, index)}, 1);
        *total += g_array_index(columns, Shown, i).width + GAP;
    }
    return columns;
}

int rows_width(const Table *table)
{
    int total = 0;
    g_array_unref(measure(table, &total));
    return total;
}

/* A ROW of -1 is the headings. */
static void draw_row(Rect line, const Table *table, const GArray *columns, int row, gboolean chosen)
{
    for (guint i = 0; i < columns->len && g_array_index(columns, Shown, i).width <= line.width; i++) {
        Shown column = g_array_index(columns, Shown, i);
        const TableColumn *about = table_column(table, column.index);
        ShortText buffer;
        Style style = row < 0 ? STYLE_BOLD : tone_style(table_cell(table, row, column.index)->tone);
        if (row >= 0 && (about->traits & TRAIT_DRAWING))
            style = STYLE_ACCENT;
        else if (chosen && (about->traits & TRAIT_KEY))
            style = STYLE_SELECTED;
        draw_cell(&line, about->traits & TRAIT_TEXT ? column.width : -column.width, style,
                  row < 0 ? about->name : table_show(table, row, column.index, &buffer));
        cut_left(&line, GAP - 1);
    }
}

void rows_draw(Rect area, const Table *table, Scroll *scroll)
{
    int total = 0;
    g_autoptr(GArray) columns = measure(table, &total);
    for (guint i = 0; i < columns->len; i++) {
        Shown *column = &g_array_index(columns, Shown, i);
        int spare = table_column(table, column->index)->traits & TRAIT_KEY ? column->width - NARROWEST_KEY : 0;
        int cut = CLAMP(total - area.width, 0, MAX(spare, 0));
        column->width -= cut;
        total -= cut;
    }
    int count = (int)table_rows(table);
    draw_row(cut_top(&area, 1), table, columns, -1, FALSE);
    Rect more = cut_bottom(&area, count > area.height);
    scroll_fit(scroll, count, area.height);
    draw_line(&more, STYLE_FAINT, "row %d of %d", scroll->cursor + 1, count);
    for (int row = scroll->first; row < count && area.height > 0; row++) {
        Rect line = cut_top(&area, 1);
        zones_add(line, (Command){ACTION_PICK, row, 0});
        draw_row(line, table, columns, row, row == scroll->cursor);
    }
}
