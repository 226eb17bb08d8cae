#include "record/layout.h"

#include <math.h>

#include "base/cell.h"
#include "base/error.h"
#include "base/text.h"
#include "base/units.h"

static gboolean is_needed(RecordFile file, int column)
{
    if (file == FILE_ATTEMPTS)
        return column <= ATTEMPT_VALUES + COLUMN_WALL;
    return column <= (file == FILE_BLOCKS ? BLOCK_OUTCOME : EVENT_NAME);
}

gboolean layout_read_header(Layout *layout, const Rows *header, GError **error)
{
    g_auto(GStrv) names = format_column_names(layout->file);
    for (int column = 0; names[column]; column++) {
        int place = 0;
        while (place < header->count && !text_same_name(header->cells[place], names[column]))
            place++;
        layout->places[column] = place < header->count ? place : -1;
        if (place == header->count && column == KEY_CONTEXT)
            return fail_input(error, "the header of a record is missing from this line; was the file sorted, given a "
                                     "title, or saved with another separator than commas?");
        if (place == header->count && is_needed(layout->file, column))
            return fail_input(error, "this header lacks the column '%s'", names[column]);
    }
    layout->width = header->count;
    return TRUE;
}

static const char *raw_cell(Row row, int column)
{
    return rows_cell(row.rows, row.layout->places[column]);
}

const char *row_text(Row row, int column)
{
    return cell_text(raw_cell(row, column));
}

static gboolean refuse_cell(Row row, int column, const char *expected, GError **error)
{
    return fail_input(error, "cell %d, '%.40s', is not %s", row.layout->places[column] + 1, raw_cell(row, column),
                      expected);
}

gboolean row_numbers(Row row, int first, int count, double *numbers, GError **error)
{
    for (int i = 0; i < count; i++) {
        const char *text = raw_cell(row, first + i);
        if (!*text)
            numbers[i] = NAN;
        else if (!rows_plain_number(text, '.', &numbers[i]) && !parse_number(text, &numbers[i]))
            return refuse_cell(row, first + i, "a number", error);
    }
    return TRUE;
}

gboolean row_count(Row row, int column, int *count, GError **error)
{
    const char *text = raw_cell(row, column);
    double number = 0;
    if (*text && (!rows_plain_number(text, '.', &number) || number > 1e9 || number != (int)number))
        return refuse_cell(row, column, "a whole number", error);
    *count = (int)number;
    return TRUE;
}

gboolean row_choice(Row row, int column, const char *const *names, int *choice, GError **error)
{
    *choice = text_index(raw_cell(row, column), names);
    return *choice >= 0 || fail_unknown(error, "state", raw_cell(row, column), names);
}
