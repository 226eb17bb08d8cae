/* A design says in which order variants run, when to stop, and what the rounds show. The runner and the analysis
 * both ask it, and neither asks which one it is. */
#pragma once

#include "compare/pair.h"

/* What one group's rounds add up to. */
typedef struct {
    const struct Design *design;
    const CompareSettings *settings;
    StoppingRule rule;
    guint variants, rounds, dropped;
    GArray *values;        /* of double, by kept round and then by variant; NaN where one rested */
    GArray *means;         /* of the same runs */
    GHashTable *sequences; /* of the pairs that were lately asked about */
    gboolean *resting;     /* the variants that the next round leaves out */
} Tally;

typedef struct Design {
    const char *name;
    gboolean in_units;   /* its differences are B - A, and not B/A - 1 */
    gboolean open_ended; /* its interval holds whenever it stops, so it may be watched, capped and extended */
    gboolean drops;      /* a spoilt round is left out, and does not make the comparison void */
    gboolean ranks;      /* every pair counts, and a variant may rest once its place is known */
    gboolean judges_all; /* and not only the first two variants */

    /* Refuses the settings that it cannot honour, and adds what it needs. The method's defaults are in place. */
    gboolean (*prepare)(Plan *plan, GError **error);

    /* ORDER[position] becomes a variant of the GROUP at that index. Rounds count from 1. */
    void (*order)(const Plan *plan, guint group, int round, int *order);

    /* Why nothing more need be measured, or CAUSE_NONE. The rounds took SECONDS, and this pass has lasted ELAPSED. */
    Cause (*may_stop)(Tally *tally, double seconds, double elapsed);

    /* From a pair's differences and evidence to its intervals, margin, call and proof. */
    void (*judge)(const Comparison *comparison, Pair *pair);
} Design;

extern const Design sequential_design, fixed_design, ranking_design, placing_design;

const Design *design_of(const CompareSettings *settings);

/* The plan's stopping rule, with alpha shared among all the pairs that are judged. */
StoppingRule design_rule(const Plan *plan);

/* RULE, with its alpha shared among all the pairs of so many VARIANTS. */
StoppingRule design_ranking_rule(StoppingRule rule, guint variants);

/* Refuses a requirement that the design could not check for every variant. */
gboolean design_check_requirement(const Plan *plan, GError **error);

/* For judges: takes back the call, or the proof, or both. The first doubt that costs the answer is the one told. */
void pair_withhold(const Comparison *comparison, Pair *pair, gboolean call, gboolean proof, Doubt doubt);
