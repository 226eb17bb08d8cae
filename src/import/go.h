/* The lines that `go test -bench` prints, from its text or its JSON. */
#pragma once

#include "import/formats.h"

typedef struct GoReader GoReader;

GoReader *go_reader_new(Import *import);
void go_reader_free(GoReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GoReader, go_reader_free)

void go_reader_set_package(GoReader *reader, const char *package);

/* TEXT is LENGTH bytes without a newline, and NUMBER its line in the file. */
gboolean go_reader_line(GoReader *reader, const char *text, size_t length, long number, GError **error);

/* Tells of what could not be read. */
void go_reader_finish(GoReader *reader);
