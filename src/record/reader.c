#include "record/reader.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/each.h"
#include "base/error.h"
#include "base/text.h"
#include "record/blocks.h"
#include "record/events.h"
#include "record/format_1.h"
#include "record/manifest.h"

static void describe(Record *record, const Node *manifest)
{
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "%s: a noisefloor record made %s, seed %d", record->folder, record->created,
                    record->plan->seed);
    const char *libraries = node_text(node_get(manifest, "machine"), "libraries");
    if (libraries)
        g_string_append_printf(line, ", %s", libraries);
    g_ptr_array_add(record->study->descriptions, text_clean(line->str));
}

static gboolean read_manifest(Record *record, GError **error)
{
    g_autofree char *path = g_build_filename(record->folder, MANIFEST_NAME, NULL);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return fail_at(error, record->folder, 0, "not a record: it has no manifest.yaml");
    g_autoptr(Node) manifest = node_load(path, error);
    record->plan = manifest ? manifest_plan(manifest, &record->format, error) : NULL;
    if (!record->plan)
        return FALSE;
    record->created = text_clean(text_or(node_text(manifest, "created"), "at an unknown time"));
    describe(record, manifest);
    return TRUE;
}

static gboolean read_header(Reading *file, const Rows *header, GError **error)
{
    if (!layout_read_header(&file->layout, header, error))
        return FALSE;
    if (file->record->format == 1 && plan_compares(file->record->plan) && file->layout.file != FILE_EVENTS)
        format_1_upgrade_layout(&file->layout);
    return TRUE;
}

static gboolean read_row(const Rows *rows, void *data, GError **error)
{
    static gboolean (*const readers[FILE_COUNT])(Record *, Row, GError **) = {read_attempt, read_block, read_event};
    Reading *file = data;
    if (file->layout.width == 0)
        return read_header(file, rows, error);
    if (rows->count != file->layout.width)
        return fail_input(error, "this row has %d cells, where the header has %d", rows->count, file->layout.width);
    return readers[file->layout.file](file->record, (Row){&file->layout, rows}, error);
}

Record *record_open(const char *folder, GError **error)
{
    g_autoptr(Record) record = g_new0(Record, 1);
    record->folder = g_strdup(folder);
    record->study = study_new();
    record->study->name = text_intern(record->folder);
    record->progress = g_array_new(FALSE, TRUE, sizeof(Progress));
    if (!read_manifest(record, error) || !record->plan)
        return NULL;
    FOR_EACH (Context, context, record->plan->contexts) {
        Progress progress = {.context = context,
                             .began = NAN,
                             .latest = NAN,
                             .notes = notes_new(),
                             .rivals = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
        g_array_append_val(record->progress, progress);
    }
    for (int i = 0; i < FILE_COUNT; i++) {
        Reading *file = &record->files[i];
        *file = (Reading){g_build_filename(folder, record_file_names[i], NULL), .layout.file = i, .record = record};
        file->rows = rows_new(file->path, ',', read_row, file);
    }
    blocks_prepare(record);
    return g_steal_pointer(&record);
}

void record_free(Record *record)
{
    if (!record)
        return;
    for (int file = 0; file < FILE_COUNT; file++) {
        rows_free(record->files[file].rows);
        g_free(record->files[file].path);
    }
    for (guint i = 0; i < record->progress->len; i++) {
        g_free(record_progress(record, i)->detail);
        notes_free(record_progress(record, i)->notes);
        g_hash_table_unref(record_progress(record, i)->rivals);
    }
    g_array_unref(record->progress);
    g_clear_pointer(&record->unsorted, g_ptr_array_unref);
    g_clear_pointer(&record->counted, g_hash_table_unref);
    g_clear_pointer(&record->started, g_hash_table_unref);
    g_clear_pointer(&record->planned, g_hash_table_unref);
    study_free(record->study);
    plan_free(record->plan);
    g_free(record->created);
    g_free(record->folder);
    g_free(record);
}

static gint64 size_of(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : 0;
}

/* Feeds the whole lines before SIZE. A cut line is left for a later call, as a resume may replace it. */
static gboolean read_lines(Reading *file, gint64 size, GError **error)
{
    if (size <= file->consumed)
        return TRUE;
    int descriptor = open(file->path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return fail_at(error, file->path, 0, "%s", g_strerror(errno));
    size_t most = MIN(size - file->consumed, ROW_MOST_BYTES);
    g_autofree char *chunk = g_malloc(most);
    gboolean fine = TRUE;
    while (fine && file->consumed < size) {
        ssize_t length = pread(descriptor, chunk, MIN((gint64)most, size - file->consumed), file->consumed);
        const char *end = length > 0 ? memrchr(chunk, '\n', length) : NULL;
        if (length < 0 || (!end && length == ROW_MOST_BYTES))
            fine = fail_at(error, file->path, file->rows->lines_fed + 1, "%s",
                           length < 0 ? g_strerror(errno) : "this line is too long to be a row of a record");
        if (!end)
            break;
        gboolean marked = file->consumed == 0 && end - chunk >= 3 && memcmp(chunk, "\xef\xbb\xbf", 3) == 0;
        const char *start = marked ? chunk + 3 : chunk;
        fine = rows_feed(file->rows, start, end + 1 - start, error);
        file->consumed += end + 1 - chunk;
    }
    close(descriptor);
    return fine;
}

gboolean record_update_events(Record *record, GError **error)
{
    Reading *events = &record->files[FILE_EVENTS];
    return read_lines(events, size_of(events->path), error);
}

gboolean record_update(Record *record, GError **error)
{
    /* The writer appends to attempts, blocks and events in turn. Sizing them in reverse means that no run or block
     * is seen to end before its rows are. */
    gint64 sizes[FILE_COUNT];
    for (int file = FILE_COUNT - 1; file >= 0; file--)
        sizes[file] = size_of(record->files[file].path);
    for (int file = FILE_COUNT - 1; file >= 0; file--)
        if (!read_lines(&record->files[file], sizes[file], error))
            return FALSE;
    return blocks_sort_attempts(record, error);
}
