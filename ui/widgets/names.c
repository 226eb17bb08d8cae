#include "widgets/names.h"

#include "base/each.h"
#include "base/text.h"
#include "model/facts.h"
#include "widgets/draw.h"

static const char *const headings[] = {"scenario", "context", "condition", "thr"};

static const char *name_of(const Series *series, int column, ShortText *buffer)
{
    const char *const names[] = {series->id.scenario, series->id.context, series->id.condition};
    if (column != NAME_THREADS)
        return names[column];
    *buffer = series->id.threads ? format_short("%d%s", series->id.threads, series_oversubscribed(series) ? "!" : "")
                                 : (ShortText){""};
    return buffer->s;
}

NameColumns names_measure(const Study *study)
{
    NameColumns columns = {{0}};
    const Series *first = study->series->pdata[0];
    for (int column = 0; column < NAME_COLUMNS; column++) {
        ShortText buffers[2];
        int width = text_width(headings[column]);
        gboolean varies = column == NAME_SCENARIO;
        FOR_EACH (Series, series, study->series) {
            const char *name = name_of(series, column, &buffers[0]);
            width = MAX(width, text_width(name));
            varies = varies || !g_str_equal(name, name_of(first, column, &buffers[1]));
        }
        columns.widths[column] = varies ? width : 0;
    }
    return columns;
}

int names_width(const NameColumns *columns)
{
    int total = 0;
    for (int column = 0; column < NAME_COLUMNS; column++)
        total += columns->widths[column] + (columns->widths[column] > 0);
    return total;
}

/* The scenario may stay twice as wide as the others. */
void names_narrow(NameColumns *columns, int width)
{
    int *widths = columns->widths;
    while (names_width(columns) > width) {
        int other = widths[NAME_CONDITION] > widths[NAME_CONTEXT] ? NAME_CONDITION : NAME_CONTEXT;
        int widest = widths[NAME_SCENARIO] > 2 * widths[other] ? NAME_SCENARIO : other;
        if (widths[widest] <= 2)
            return;
        widths[widest]--;
    }
}

void names_draw(Rect *row, const NameColumns *columns, const Series *series, Style style)
{
    for (int column = 0; column < NAME_COLUMNS; column++) {
        ShortText buffer;
        if (columns->widths[column])
            draw_cell(row, columns->widths[column], style,
                      series ? name_of(series, column, &buffer) : headings[column]);
    }
}

char *names_shared(const NameColumns *columns, const Series *series)
{
    GString *shared = g_string_new(NULL);
    for (int column = NAME_CONTEXT; column < NAME_COLUMNS; column++) {
        ShortText buffer;
        const char *name = name_of(series, column, &buffer);
        if (!*name || (columns && columns->widths[column]))
            continue;
        text_list_add(shared, " · ", "%s",
                      column == NAME_THREADS ? format_counted(series->id.threads, "thread").s : name);
        if (column == NAME_THREADS && series_oversubscribed(series))
            g_string_append(shared, ", oversubscribed");
    }
    return g_string_free(shared, FALSE);
}
