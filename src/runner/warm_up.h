/* Getting a comparison's variants ready: their untimed runs, and what those runs show. */
#pragma once

#include "runner/sides.h"

typedef struct {
    Configuration configuration;
    ComparedSide *side;
    int batch;             /* calls that its worker times together; 0 if it does not */
    int observations;      /* in each block, if they are fewer than the plan's; or 0 */
    double operation_ns;   /* in its warm-up */
    double run_started;    /* on connection_clock; NaN between runs */
    GArray *run_seconds;   /* of double: its finished runs, the warm-up among them */
    double all_seconds;    /* their sum */
    GHashTable *written;   /* the files that its warm-up wrote; NULL unless a duet is to follow */
    double block_estimate; /* seconds that its share of a block will take */
} Variant;

void variant_init(Variant *variant, Configuration configuration, ComparedSide *side);
void variant_clear(Variant *variant);

static inline gboolean variant_is_command(const Variant *variant)
{
    return variant->side->life == LIFE_LASTING;
}

/* A run that is killed may leave its files half written. So none begins that --max-time would cut off, and one that
 * has begun may pass the cap until it has stalled. */
gboolean variant_fits_cap(const Variant *variant, Runner *runner, GError **error);
void variant_start_run(Variant *variant, Runner *runner);
void variant_finish_run(Variant *variant, Runner *runner);

/* Puts the variant's name before ERROR, and returns FALSE. */
gboolean variant_blame(const Variant *variant, GError **error);

/* Runs each variant untimed, once all sides are set up and started. */
gboolean warm_up_variants(Runner *runner, Provenance *provenance, Variant *variants, guint count, GError **error);
