/* Results to standard output, and everything else to standard error. */
#pragma once

#include "report/document.h"

/* Where a result goes. */
typedef struct {
    Format format;
    char *path; /* NULL for standard output */
} Sink;

#define STANDARD_OUTPUT (&(const Sink){FORMAT_TEXT, NULL})

/* A list of Sink that starts with standard output. */
GPtrArray *sinks_new(void);
gboolean sinks_set_format(GPtrArray *sinks, const char *name, GError **error);

/* Refuses a file that cannot be written, or that another of the command line's WORDS names. */
gboolean sinks_add_file(GPtrArray *sinks, const char *path, char *const *words, GError **error);

gboolean output_write(const Sink *sink, const GString *text, GError **error);

/* One clean line on standard error. */
void output_remark(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* DOCUMENT in a format for people, or TABLE in one for programs, whose notes then go to standard error. */
gboolean output_result(const Sink *sink, const Document *document, const Table *table, GError **error);

/* The same to each of SINKS. */
gboolean output_everywhere(const GPtrArray *sinks, const Document *document, const Table *table, GError **error);

/* Columns of the terminal behind DESCRIPTOR, or of $COLUMNS; 0 if there is neither. */
int output_width(int descriptor);

/* Whether whoever reads standard error reads the result too. */
gboolean output_is_seen_with_errors(void);
