/* What a comparison declares before it measures, and holds itself to when it is resumed. */
#pragma once

#include "measure/reply.h"
#include "measure/runner.h"

typedef struct Provenance Provenance;

/* Notes the hardware, each variant's commit, and the hash of each declared input. */
Provenance *provenance_declare(Runner *runner, GError **error);
void provenance_free(Provenance *provenance);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Provenance, provenance_free)

/* FALSE if a declared input no longer has its hash. DATA is the Provenance. */
gboolean provenance_check_inputs(void *data, GError **error);

/* FALSE if two variants in different folders loaded the same project code, going by their workers' replies. */
gboolean provenance_check_imports(const Reply *first, const Reply *second, GError **error);
