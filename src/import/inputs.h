/* Opening whatever the user names: records, CSV files and other tools' results. */
#pragma once

#include "import/import.h"
#include "record/reader.h"

typedef struct {
    Study *study;
    Record *record;        /* if the one input is a record, which then owns the study and can be followed */
    GStrv paths;           /* as they were given */
    ImportOptions options; /* whose strings must outlive it */
    char *words;           /* the paths and options, as a shell would need them to open it again */
} Inputs;

/* PATHS, with the results that a plain folder holds in its place. */
GStrv inputs_expand(const char *const *paths, GError **error);

/* So that run2 comes before run10. */
void inputs_sort_by_version(GStrv paths);

Inputs *inputs_open(const char *const *paths, const ImportOptions *options, GError **error);

/* Whether there is a path, and each is the record of a comparison. It reads only their manifests. */
gboolean inputs_are_comparisons(const char *const *paths);

void inputs_free(Inputs *inputs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inputs, inputs_free)
