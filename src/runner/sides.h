/* The workers of a comparison, side by side. */
#pragma once

#include "runner/provenance.h"
#include "runner/side.h"

typedef struct Sides Sides;

Sides *sides_new(Runner *runner, Provenance *provenance);
void sides_free(Sides *sides);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sides, sides_free)

/* Finds or adds the side of one of a GROUP's variants. */
ComparedSide *sides_add(Sides *sides, const Group *group, const Scenario *variant);

const GPtrArray *sides_all(const Sides *sides);

/* Runs a command's set-up step, and starts its lasting worker. Call it once all are added. */
gboolean sides_set_up(Sides *sides, ComparedSide *side, GError **error);

/* Starts the processes of a group's COUNT sides that last for this ROUND, unless they run. The warm-up is round 0.
 * If they cannot live together, it says so, and from then on they last for a block. */
gboolean sides_start(Sides *sides, ComparedSide *const *group, guint count, int round, GError **error);

void sides_end_round(Sides *sides);

/* Runs the clean-up steps. */
gboolean sides_finish(Sides *sides, GError **error);
