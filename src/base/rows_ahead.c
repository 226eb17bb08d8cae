#include "base/rows_ahead.h"

#include <string.h>

#include "base/error.h"

enum { LEAST_FOR_A_THREAD = 1 << 20, BATCH_BYTES = 1 << 17, BATCHES = 4 };

/* A packed row is this, the lengths of its cells, and their text. */
typedef struct {
    guint line, count, bytes;
} Packed;

typedef struct {
    size_t used;
    gboolean is_last;
    guint words[(BATCH_BYTES + ROW_MOST_BYTES) / sizeof(guint) + sizeof(Packed) + ROW_MOST_CELLS];
} Batch;

typedef struct {
    Rows *rows;
    const char *text;
    size_t length;
    GAsyncQueue *empty, *full;
    Batch *filling;
    int is_unwanted; /* atomic */
    GError *failure; /* of the splitting */
} Splitter;

static size_t words_of(const Packed *packed)
{
    return (sizeof *packed + packed->bytes + sizeof(guint) - 1) / sizeof(guint) + packed->count;
}

static gboolean pack_row(const Rows *row, void *data, GError **error)
{
    (void)error;
    Splitter *splitter = data;
    Batch *batch = splitter->filling;
    Packed *packed = (Packed *)(batch->words + batch->used);
    guint *lengths = (guint *)(packed + 1);
    *packed = (Packed){(guint)row->line, (guint)row->count, (guint)row->used};
    memcpy(lengths, row->lengths, packed->count * sizeof *lengths);
    memcpy(lengths + packed->count, row->text, packed->bytes);
    batch->used += words_of(packed);
    if (batch->used * sizeof(guint) < BATCH_BYTES)
        return TRUE;
    g_async_queue_push(splitter->full, batch);
    splitter->filling = g_async_queue_pop(splitter->empty);
    return !g_atomic_int_get(&splitter->is_unwanted);
}

static void *split(void *data)
{
    Splitter *splitter = data;
    splitter->filling = g_async_queue_pop(splitter->empty);
    if (rows_feed(splitter->rows, splitter->text, splitter->length, &splitter->failure))
        rows_finish(splitter->rows, &splitter->failure);
    splitter->filling->is_last = TRUE;
    g_async_queue_push(splitter->full, splitter->filling);
    return NULL;
}

static gboolean handle_batch(Batch *batch, Rows *row, GError **error)
{
    for (guint *at = batch->words; at < batch->words + batch->used; at += words_of((Packed *)at)) {
        Packed *packed = (Packed *)at;
        guint *lengths = (guint *)(packed + 1);
        char *cell = (char *)(lengths + packed->count);
        row->line = packed->line;
        row->count = (int)packed->count;
        for (guint i = 0; i < packed->count; i++) {
            row->cells[i] = cell;
            row->lengths[i] = lengths[i];
            cell += lengths[i] + 1;
        }
        if (!row->handler(row, row->data, error))
            return fail_located(error, row->path, row->line);
    }
    return TRUE;
}

gboolean rows_read_all(Rows *rows, const char *text, size_t length, GError **error)
{
    if (length < LEAST_FOR_A_THREAD)
        return rows_feed(rows, text, length, error) && rows_finish(rows, error);
    g_autofree Rows *row = g_memdup2(rows, sizeof *rows); /* which keeps the caller's handler */
    g_autoptr(GAsyncQueue) empty = g_async_queue_new_full(g_free);
    g_autoptr(GAsyncQueue) full = g_async_queue_new();
    for (int i = 0; i < BATCHES; i++)
        g_async_queue_push(empty, g_new0(Batch, 1));
    Splitter splitter = {rows, text, length, .empty = empty, .full = full};
    rows->handler = pack_row;
    rows->data = &splitter;
    GThread *thread = g_thread_new("rows", split, &splitter);
    gboolean fine = TRUE;
    for (gboolean is_last = FALSE; !is_last;) {
        Batch *batch = g_async_queue_pop(full);
        fine = fine && handle_batch(batch, row, error);
        g_atomic_int_set(&splitter.is_unwanted, !fine);
        is_last = batch->is_last;
        batch->used = 0;
        g_async_queue_push(empty, batch);
    }
    g_thread_join(thread);
    rows->data = NULL;
    if (fine && splitter.failure)
        g_propagate_error(error, splitter.failure);
    else
        g_clear_error(&splitter.failure);
    return fine && !rows->stopped && !splitter.failure;
}
