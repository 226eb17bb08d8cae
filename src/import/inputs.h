/* Opening whatever the user names: records, CSV files and other tools' results. */
#pragma once

#include "import/import.h"
#include "record/reader.h"

typedef struct {
    Study *study;
    Record *record; /* if the one input is a record, which then owns the study and can be followed */
    char *words;    /* the paths and options, as a shell would need them to open it again */
} Inputs;

Inputs *inputs_open(const char *const *paths, const ImportOptions *options, GError **error);

/* Whether there is a path, and each is the record of a comparison. It reads only their manifests. */
gboolean inputs_are_comparisons(const char *const *paths);

void inputs_free(Inputs *inputs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inputs, inputs_free)
