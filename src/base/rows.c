#include "base/rows.h"

#include <string.h>

#include "base/error.h"

Rows *rows_new(const char *path, char separator, RowHandler handler, void *data)
{
    Rows *rows = g_new0(Rows, 1);
    rows->text = g_malloc(ROW_MOST_BYTES);
    rows->line_end = '\n';
    rows->row_ended = TRUE;
    rows->path = path;
    rows->handler = handler;
    rows->data = data;
    csv_init(&rows->parser, CSV_REPALL_NL);
    csv_set_delim(&rows->parser, (unsigned char)separator);
    csv_set_blk_size(&rows->parser, 1 << 16);
    return rows;
}

void rows_free(Rows *rows)
{
    if (!rows)
        return;
    csv_free(&rows->parser);
    g_free(rows->text);
    g_free(rows);
}

static void end_cell(void *cell, size_t length, void *data)
{
    Rows *rows = data;
    if (rows->count == ROW_MOST_CELLS || rows->used + length >= ROW_MOST_BYTES) {
        rows->overflowed = TRUE;
        return;
    }
    char *copy = rows->text + rows->used;
    if (length)
        memcpy(copy, cell, length);
    copy[length] = '\0';
    rows->used += length + 1;
    rows->cells[rows->count] = copy;
    rows->lengths[rows->count++] = (guint)length;
}

static void end_row(int terminator, void *data)
{
    Rows *rows = data;
    gboolean blank = rows->used == (size_t)rows->count;
    if (!rows->stopped && !rows->overflowed && !blank && !rows->handler(rows, rows->data, rows->error)) {
        rows->stopped = TRUE;
        fail_located(rows->error, rows->path, rows->line);
    }
    rows->count = 0;
    rows->used = 0;
    rows->row_ended = terminator == rows->line_end;
}

static gboolean check_size(Rows *rows, GError **error)
{
    if (!rows->stopped && (rows->overflowed || csv_get_buffer_size(&rows->parser) > ROW_MOST_BYTES)) {
        rows->stopped = TRUE;
        fail_at(error, rows->path, rows->line,
                "this row is over the limit of %d cells or %d MiB; is a quote left open?", ROW_MOST_CELLS,
                ROW_MOST_BYTES >> 20);
    }
    return !rows->stopped;
}

/* Most lines of a large file have no quote and no space, and are split here three times as fast as by libcsv.
 * LINE has LENGTH bytes before its end. FALSE, with nothing done, for any other line. */
static gboolean split_bare_line(Rows *rows, const char *line, size_t length)
{
    char separator = (char)csv_get_delim(&rows->parser);
    char *text = rows->text;
    int count = 0;
    size_t start = 0;
    length -= length > 0 && line[length - 1] == '\r';
    if (length >= ROW_MOST_CELLS)
        return FALSE;
    for (size_t i = 0; i < length; i++) {
        text[i] = line[i];
        if (line[i] == separator) {
            text[i] = '\0';
            rows->cells[count] = text + start;
            rows->lengths[count++] = (guint)(i - start);
            start = i + 1;
        } else if ((guchar)line[i] <= '"') {
            return FALSE;
        }
    }
    text[length] = '\0';
    rows->cells[count] = text + start;
    rows->lengths[count] = (guint)(length - start);
    rows->count = count + 1;
    rows->used = length + 1;
    end_row(rows->line_end, rows);
    return TRUE;
}

gboolean rows_feed(Rows *rows, const char *bytes, size_t length, GError **error)
{
    rows->error = error;
    while (length > 0 && check_size(rows, error)) {
        size_t most = MIN(length, ROW_MOST_BYTES);
        const char *end = memchr(bytes, rows->line_end, most);
        size_t piece = end ? (size_t)(end - bytes) + 1 : most;
        if (rows->row_ended)
            rows->line = rows->lines_fed + 1;
        if (!rows->row_ended || !end || !split_bare_line(rows, bytes, piece - 1)) {
            rows->row_ended = FALSE;
            csv_parse(&rows->parser, bytes, piece, end_cell, end_row, rows);
        }
        rows->lines_fed += end != NULL;
        bytes += piece;
        length -= piece;
    }
    return check_size(rows, error);
}

gboolean rows_finish(Rows *rows, GError **error)
{
    rows->error = error;
    csv_set_opts(&rows->parser, CSV_STRICT | CSV_STRICT_FINI);
    if (csv_fini(&rows->parser, end_cell, end_row, rows) != 0)
        return fail_at(error, rows->path, rows->line, "a quote opens on this line and never closes");
    return check_size(rows, error);
}
