/* Appending to a record's files, in the columns that each one has. */
#pragma once

#include "record/format.h"

typedef struct Writer Writer;

/* Takes the record's lock, and drops any last row that was cut. */
Writer *writer_open(const char *folder, GError **error);

/* Keeps a LINE from format.h for writer_flush. */
void writer_add(Writer *writer, RecordFile file, const char *line);
gboolean writer_flush(Writer *writer, GError **error);
void writer_close(Writer *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Writer, writer_close)
