/* From blocks to runs, and from runs to a tally or to a void comparison; for the runner and the analysis alike. */
#pragma once

#include "compare/design.h"

/* The first WARMUP observations of BLOCK do not count. Each does that WORK. */
Run run_of(const CompareSettings *settings, const Block *block, int warmup, Work work);

/* Why this run of the VARIANT makes the comparison void, or NULL. */
char *run_void_reason(const CompareSettings *settings, const char *variant, Run run);

Tally *tally_new(const CompareSettings *settings, StoppingRule rule, guint variants);
void tally_free(Tally *tally);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tally, tally_free)

/* Takes a round's RUNS, in the order of the variants. Returns the first that spoils it, or NULL if it is kept. */
const Run *tally_add(Tally *tally, const Run *runs);

/* What the rounds in which both ran show of a VARIANT against a BASELINE. */
Evidence tally_evidence(Tally *tally, guint baseline, guint variant);

/* Why its dropped rounds make the comparison void, or NULL. */
char *tally_void_reason(const Tally *tally);
