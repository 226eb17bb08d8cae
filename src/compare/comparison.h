/* A paired comparison, analysed under the design that was declared for it. */
#pragma once

#include "compare/design.h"
#include "record/record.h"

Comparison *comparison_of_record(const Record *record);

/* A paired CSV file under SETTINGS. NAMES, which may be empty, start with the declared pair. */
Comparison *comparison_of_study(const Study *study, const char *const *names, const CompareSettings *settings,
                                GError **error);

void comparison_free(Comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)

/* The change that its verdict is about: the typical run's, or the total's. */
TotalChange pair_change(const Pair *pair);

/* Of any pair. */
gboolean comparison_has_verdict(const Comparison *comparison);

/* Over the declared pairs: refuted if any is, and proved only if all are. */
Proof comparison_proof(const Comparison *comparison);

/* The exit status that it calls for. */
int comparison_status(const Comparison *comparison);
