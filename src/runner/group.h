/* Measuring the rounds of one of a comparison's groups, once its variants are ready. */
#pragma once

#include "compare/tally.h"
#include "runner/block.h"
#include "runner/warm_up.h"

typedef struct {
    Runner *runner;
    Provenance *provenance;
    guint index; /* among the plan's groups */
    const Condition *condition;
    Variant *variants;
    Tally *tally;
    gboolean spoils_all;              /* its failure is not its own, as when a program has changed */
    Cause cause;                      /* for which the design stopped */
    double began;                     /* on connection_clock */
    double first_started, last_ended; /* of this pass's blocks, as the record has them */
} GroupRun;

/* A variant's place in the next round. */
PlannedBlock group_next_block(const GroupRun *group, guint variant, guint position);

/* Takes the RESULT of a variant's block as a run. Fails if it was interrupted, or voids the comparison. */
gboolean group_take_run(GroupRun *group, guint variant, const BlockResult *result, Run *run, GError **error);

/* Adds the rounds that an earlier pass measured, so that the decision to stop rests on the whole record. */
void group_recall(GroupRun *group);

gboolean group_is_over(GroupRun *group);

/* Adds one round. RESULTS, if not NULL, gets each variant's. HASHED is as in a BlockJob. */
gboolean group_measure_round(GroupRun *group, gboolean hashed, BlockResult *results, GError **error);

/* Adds the rounds of an earlier pass. It sets the cause if the design stops, and fails if the group is void. */
gboolean group_review(GroupRun *group, GError **error);

/* Until the design stops. */
gboolean group_measure_rounds(GroupRun *group, GError **error);
