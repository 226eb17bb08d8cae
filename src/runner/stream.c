#include "runner/stream.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { CHUNK = 1 << 16, TAIL_BYTES = 1024, CHUNKS_AT_ONCE = 32 };

char *stream_block_key(const PlannedBlock *block)
{
    return g_strdup_printf("%s/%s/%d/%d/%d/%d", block->condition->name, block->configuration.scenario->name,
                           block->configuration.threads, block->execution, block->session, block->round);
}

gboolean stream_receive(int descriptor, GString *inbox)
{
    char chunk[CHUNK];
    ssize_t length = read(descriptor, chunk, sizeof chunk);
    if (length > 0)
        g_string_append_len(inbox, chunk, length);
    return length > 0 || (length < 0 && (errno == EAGAIN || errno == EINTR));
}

char *stream_take_line(GString *inbox)
{
    const char *end = memchr(inbox->str, '\n', inbox->len);
    if (!end)
        return NULL;
    gssize length = end - inbox->str;
    char *line = g_strndup(inbox->str, length - (length > 0 && end[-1] == '\r'));
    g_string_erase(inbox, 0, length + 1);
    return line;
}

size_t stream_drain(int descriptor, GChecksum *digest, GString *tail)
{
    char chunk[CHUNK];
    size_t total = 0;
    for (int i = 0; i < CHUNKS_AT_ONCE; i++) {
        ssize_t length = read(descriptor, chunk, sizeof chunk);
        if (length <= 0)
            break;
        total += length;
        if (digest)
            g_checksum_update(digest, (const guchar *)chunk, length);
        if (tail) {
            g_string_append_len(tail, chunk + MAX(length - TAIL_BYTES, 0), MIN(length, TAIL_BYTES));
            g_string_erase(tail, 0, MAX((gssize)tail->len - TAIL_BYTES, 0));
        }
    }
    return total;
}
