/* What an importer is given, and what it provides. Each format has a file of its own. */
#pragma once

#include "record/import/import.h"
#include "record/import/json_text.h"

typedef struct {
    const char *path;
    const char *text;
    size_t length;
    const ImportOptions *options;
    Study *study;
    const char *tool;        /* names the context */
    const char *more_blocks; /* how a user of that tool gets more blocks */
    const char *machine;     /* the hardware, if the file tells it */
    Series *latest;          /* saves a search when rows in a row are of one benchmark */
} Import;

/* NULL past the limit of series. */
Series *import_series(Import *import, Identity id, GError **error);

/* A new block, an execution of its own. */
Block *import_next_block(Series *series, ColumnSet columns);

/* The same for the series called SCENARIO; NULL past the limit of series. */
Block *import_block(Import *import, const char *scenario, ColumnSet columns, GError **error);

/* SCENARIO's last block, or else its first. */
Block *import_same_block(Import *import, const char *scenario, ColumnSet columns, GError **error);

gboolean go_recognises(const Import *import);
gboolean go_read(Import *import, GError **error);
gboolean csv_read(Import *import, GError **error);
gboolean json_read(Import *import, GError **error);

typedef struct {
    const char *tool, *more_blocks;
    gboolean (*recognises)(json_object *root);
    gboolean (*read)(Import *import, json_object *root, GError **error); /* errors gain the path */
} JsonFormat;

extern const JsonFormat criterion_format, gbench_format, hyperfine_format, jmh_format, pyperf_format, pytest_format;

/* Reads a finite number that is not negative, or fails naming sample INDEX of SCENARIO. */
gboolean json_sample(json_object *value, const char *scenario, size_t index, double *sample, GError **error);

/* Adds each number of ARRAY, times SCALE, to a block that has one column. */
gboolean json_add_samples(Block *block, json_object *array, double scale, const char *scenario, GError **error);
