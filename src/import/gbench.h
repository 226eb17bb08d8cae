/* Google Benchmark's rows, from its JSON or its CSV. A process is one block, and each repetition an observation. */
#pragma once

#include "import/formats.h"

/* What a file does not give is NULL, or -1. */
typedef struct {
    const char *name;
    const char *run_name, *run_type;
    int family, instance, repetition;
    double iterations;
    Status status;
    const char *message; /* why it has no time */
    gboolean counts_allocations;
    Work work; /* of one iteration */
} GbenchRow;

typedef struct Gbench Gbench;

Gbench *gbench_new(Import *import);
void gbench_free(Gbench *gbench);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Gbench, gbench_free)

/* Takes the next row. Returns the block that its times are to be added to, or NULL if it has none to add. */
Block *gbench_take_row(Gbench *gbench, const GbenchRow *row);

/* Adds the rows since the last call to the study, under the import's machine and software. */
gboolean gbench_end_process(Gbench *gbench, GError **error);

/* Ends the last process, and tells of benchmarks that have only aggregates. */
gboolean gbench_finish(Gbench *gbench, GError **error);

/* Host names and clock speeds change between runs on the same hardware; these do not. */
const char *gbench_machine(int cpus, double last_cache_kib);

void gbench_set_executable(Software *software, const char *path);
