/* Files that noisefloor did not write, recognised by their content. */
#pragma once

#include "model/study.h"

enum {
    IMPORT_MOST_BYTES = 512 << 20,
    IMPORT_MOST_UNPACKED_BYTES = 128 << 20, /* from gzip or a pipe */
    IMPORT_MOST_JSON_DEPTH = 64,
    IMPORT_MOST_JSON_VALUES = 50000000,
    IMPORT_MOST_SERIES = 100000,
};

/* For CSV; each may be NULL. */
typedef struct {
    char *value;         /* a column */
    char *block, *by;    /* columns, separated by commas */
    char *unit;          /* of the values */
    char *decimal;       /* "." or "," */
    gboolean aggregates; /* for any format: a benchmark without samples is a block of one, its median or mean */
} ImportOptions;

Study *import_file(const char *path, const ImportOptions *options, GError **error);

/* The files of samples that criterion has saved under FOLDER; empty if there are none. */
GPtrArray *criterion_find_samples(const char *folder);
Study *criterion_import_folder(const char *folder, const GPtrArray *samples, GError **error);

/* TEXT ends in a NUL that LENGTH does not count. PATH is for messages, and for names that a file takes from it. */
Study *import_text(const char *path, const char *text, size_t length, const ImportOptions *options, GError **error);
