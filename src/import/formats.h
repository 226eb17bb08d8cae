/* What an importer is given, and what it provides. Each format has a file of its own. */
#pragma once

#include "import/import.h"
#include "import/json_tree.h"
#include "model/software.h"

#define IMPORT_OWN_EXPORT "it is a summary that noisefloor exported, without the times; give the record's folder"

/* Things of one kind that were not read, for one note on them all. */
typedef struct {
    guint count;
    char first[100];
} LeftOut;

typedef struct {
    const char *path;
    const char *text;
    size_t length;
    const ImportOptions *options;
    Study *study;
    const char *tool;        /* names the context */
    const char *more_blocks; /* how a user of that tool gets more blocks */
    const char *machine;     /* the hardware, if the file tells it */
    const char *software;    /* of the benchmarks that are added next; interned */
    GHashTable *uses;        /* how often import_distinct_name has been given each name */
    LeftOut timeless;        /* runs that failed or were skipped */
    Series *latest;          /* saves a search when rows in a row are of one benchmark */
} Import;

void left_out_add(LeftOut *left_out, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Notes "PATH: 2 NOUNs WHAT (the first: ...)", unless there are none. */
void left_out_tell(const LeftOut *left_out, Import *import, const char *noun, const char *what);

/* NAME, with a number if this process has had another benchmark of that name, software and DEFINITION. */
char *import_distinct_name(Import *import, const char *name, const char *definition);

/* NULL past the limit of series. */
Series *import_series(Import *import, Identity id, GError **error);

/* Adds BLOCK as an execution of its own. */
void import_add_block(Series *series, Block *block);

/* A new block, added so. */
Block *import_next_block(Series *series, ColumnSet columns);

/* The same for the series called SCENARIO; NULL past the limit of series. */
Block *import_block(Import *import, const char *scenario, ColumnSet columns, GError **error);

/* Gives a BLOCK the TIME that stands for its samples. FALSE if it is NULL. */
gboolean import_aggregate(Block *block, double time);

/* Counts a run of SCENARIO that gave no time. STATUS is failed or invalid; REASON may be NULL. */
void import_no_time(Import *import, Block *block, Status status, const char *scenario, const char *reason);

gboolean go_recognises(const Import *import);
gboolean go_read(Import *import, GError **error);
gboolean go_json_recognises(const Import *import);
gboolean go_json_read(Import *import, GError **error);
gboolean tool_csv_recognises(const Import *import);
gboolean tool_csv_read(Import *import, GError **error);
gboolean csv_read(Import *import, GError **error);
gboolean json_read(Import *import, GError **error);

typedef struct {
    const char *tool, *more_blocks;
    gboolean (*recognises)(const Json *root);
    gboolean (*read)(Import *import, const Json *root, GError **error); /* errors gain the path */
} JsonFormat;

extern const JsonFormat benchmarkdotnet_format, criterion_format, gbench_format, hyperfine_format, jmh_format,
    pyperf_format, pytest_format;

/* For JMH's JSON and CSV alike. A VALUE in that UNIT becomes a block. */
char *jmh_name(const char *benchmark, Software *parameters, const char *mode);
gboolean jmh_add_score(Import *import, Identity id, const char *unit, double value, GError **error);

/* Reads a finite number that is not negative, or fails naming sample INDEX of SCENARIO. */
gboolean json_sample(const Json *value, const char *scenario, size_t index, double *sample, GError **error);

/* Adds each number of ARRAY, times SCALE, to a block that has one column. */
gboolean json_add_samples(Block *block, const Json *array, double scale, const char *scenario, GError **error);

/* Adds the first of the KEYS that STATISTICS has, times SCALE, to such a block. */
gboolean json_add_aggregate(Block *block, const Json *statistics, const char *const *keys, double scale,
                            const char *scenario, GError **error);

/* Sets those of the NULL-terminated KEYS that OBJECT has. */
void json_add_software(Software *software, const Json *object, const char *const *keys);

/* Sets the members of OBJECT whose keys are WANTED. Returns whether that changed anything. */
gboolean json_add_software_if(Software *software, const Json *object, gboolean (*wanted)(const char *key));

/* A block for a benchmark called STEM, whose name gains those of the PARAMETERS that it does not show. */
Block *json_block_with_parameters(Import *import, const char *stem, const Json *parameters, ColumnSet columns,
                                  GError **error);
