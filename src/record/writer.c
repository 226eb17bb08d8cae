#include "record/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/cell.h"
#include "base/error.h"
#include "record/layout.h"
#include "record/store.h"

typedef struct {
    int descriptor;
    GString *buffer;
    Layout layout;
    Rows *rows; /* parses the file's header, and then each line that is added */
} Appending;

struct Writer {
    char *folder;
    int lock;
    Appending files[FILE_COUNT];
};

/* The size of the file without a last line that has no newline, or -1. */
static off_t whole_lines_size(int file)
{
    char chunk[4096];
    off_t end = lseek(file, 0, SEEK_END);
    while (end > 0) {
        off_t start = MAX(end - (off_t)sizeof chunk, 0);
        if (pread(file, chunk, end - start, start) != end - start)
            return -1;
        const char *newline = memrchr(chunk, '\n', end - start);
        if (newline)
            return start + (newline - chunk) + 1;
        end = start;
    }
    return end;
}

/* A column that the file lacks is left out, and one that only the file has stays empty. */
static gboolean take_row(const Rows *row, void *data, GError **error)
{
    Appending *file = data;
    Layout *layout = &file->layout;
    if (layout->width == 0)
        return layout_read_header(layout, row, error);
    const char *cells[ROW_MOST_CELLS] = {0};
    for (int column = 0; column < format_cell_count(layout->file); column++)
        if (layout->places[column] >= 0)
            cells[layout->places[column]] = rows_cell(row, column);
    for (int place = 0; place < layout->width; place++) {
        cell_append_raw(file->buffer, cells[place] ? cells[place] : "");
        g_string_append_c(file->buffer, place + 1 < layout->width ? ',' : '\n');
    }
    return TRUE;
}

/* Reads the file's header, or gives it one. */
static gboolean find_columns(Appending *file, GError **error)
{
    g_autofree char *start = g_malloc0(ROW_MOST_BYTES + 1);
    const char *header = start;
    if (pread(file->descriptor, start, ROW_MOST_BYTES, 0) > 0 && g_str_has_prefix(start, "\xef\xbb\xbf"))
        header += 3;
    header += strspn(header, "\r\n");
    if (!*header) {
        g_auto(GStrv) names = format_column_names(file->layout.file);
        g_autofree char *joined = g_strjoinv(",", names);
        header = g_string_append_c(g_string_assign(file->buffer, joined), '\n')->str;
    }
    return rows_feed(file->rows, header, strcspn(header, "\n") + 1, error);
}

Writer *writer_open(const char *folder, GError **error)
{
    g_autoptr(Writer) writer = g_new0(Writer, 1);
    writer->folder = g_strdup(folder);
    for (int i = 0; i < FILE_COUNT; i++) {
        Appending *file = &writer->files[i];
        *file = (Appending){-1, g_string_new(NULL), {.file = i}, rows_new(record_file_names[i], ',', take_row, file)};
    }
    writer->lock = store_lock(folder, error);
    if (writer->lock < 0)
        return NULL;
    for (int i = 0; i < FILE_COUNT; i++) {
        Appending *file = &writer->files[i];
        file->descriptor = store_open_file(folder, record_file_names[i], O_RDWR | O_CREAT | O_APPEND);
        off_t size = file->descriptor < 0 ? -1 : whole_lines_size(file->descriptor);
        if (size < 0 || ftruncate(file->descriptor, size) != 0) {
            fail_run(error, "%s/%s: cannot write: %s", folder, record_file_names[i], g_strerror(errno));
            return NULL;
        }
        if (!find_columns(file, error))
            return NULL;
    }
    return writer_flush(writer, error) ? g_steal_pointer(&writer) : NULL;
}

void writer_add(Writer *writer, RecordFile file, const char *line)
{
    rows_feed(writer->files[file].rows, line, strlen(line), NULL);
}

gboolean writer_flush(Writer *writer, GError **error)
{
    for (int i = 0; i < FILE_COUNT; i++) {
        GString *buffer = writer->files[i].buffer;
        while (buffer->len > 0) {
            ssize_t written = write(writer->files[i].descriptor, buffer->str, buffer->len);
            if (written < 0 && errno != EINTR)
                return fail_run(error, "%s/%s: cannot write: %s. The rows so far are kept", writer->folder,
                                record_file_names[i], g_strerror(errno));
            g_string_erase(buffer, 0, MAX(written, 0));
        }
    }
    return TRUE;
}

void writer_close(Writer *writer)
{
    for (int i = 0; i < FILE_COUNT; i++) {
        if (writer->files[i].descriptor >= 0)
            close(writer->files[i].descriptor);
        rows_free(writer->files[i].rows);
        g_string_free(writer->files[i].buffer, TRUE);
    }
    if (writer->lock >= 0)
        close(writer->lock);
    g_free(writer->folder);
    g_free(writer);
}
