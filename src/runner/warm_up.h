/* Getting a comparison's variants ready: their set-up steps, their untimed runs, and what those runs show. */
#pragma once

#include "runner/provenance.h"
#include "runner/worker.h"

typedef struct {
    Configuration configuration;
    Worker *kept;          /* a command's worker lasts, as each of its runs is a fresh process anyway */
    gboolean parks;        /* but among many, its process ends after each run, to spare descriptors */
    int batch;             /* calls that its worker times together; 0 if it does not */
    double run_started;    /* on connection_clock; NaN between runs */
    GArray *run_seconds;   /* of double: its finished runs, the warm-up among them */
    GHashTable *written;   /* the files that its warm-up wrote; NULL unless a duet is to follow */
    double block_estimate; /* seconds that its share of a block will take */
} Variant;

void variant_init(Variant *variant, Configuration configuration);
void variant_clear(Variant *variant);

void variant_start_run(Variant *variant, const Runner *runner);
void variant_finish_run(Variant *variant, const Runner *runner);

/* Puts the variant's name before ERROR, and returns FALSE. */
gboolean variant_blame(const Variant *variant, GError **error);

/* Runs a command's set-up step, and starts its lasting worker. Any other variant is set up for each block.
 * It is one of COUNT that start at FIRST, which is set up first and cleared last. */
gboolean variant_set_up(Variant *variant, const Variant *first, guint count, Runner *runner, GError **error);

/* Runs each variant untimed, once all are set up. */
gboolean warm_up_variants(Runner *runner, Provenance *provenance, Variant *variants, guint count, GError **error);
