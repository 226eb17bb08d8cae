/* A comparison's results: what a design's judge fills in, and all that words and tables are made from. */
#pragma once

#include "model/plan.h"
#include "record/notes.h"

/* One variant's turn in a round. */
typedef struct {
    const Block *block;
    double value;    /* less is better, so a rate is turned over. NaN if it failed, or an input changed */
    gboolean rested; /* it did not run in this round, and has no block */
    double mean;     /* the same as its value, unless that is a median, which would hide rare slow calls */
} Run;

/* The whole rounds of one group. In each, every variant ran once, unless the design lets it rest. */
typedef struct {
    const Group *group; /* NULL for a CSV file */
    guint variants, count;
    const Series **series; /* of each variant */
    GStrv labels;          /* what people are told that each is */
    gboolean duet;         /* the two ran at once, and their values are CPU times */
    char *void_reason;     /* of one of a suite that is void by itself; or NULL */
    Run *runs;             /* round by round, each in the order of the variants */
    double seconds;        /* from the first one's start to the last one's end, in each pass */
} Rounds;

static inline const Run *rounds_run(const Rounds *rounds, guint round, guint variant)
{
    return &rounds->runs[round * rounds->variants + variant];
}

/* Why a pair has no call, or its requirement no proof. */
typedef enum {
    DOUBT_NOISE, /* the interval itself does not say */
    DOUBT_BLOCKS,
    DOUBT_EARLY,
    DOUBT_TOTAL,
    DOUBT_ORDER,
    DOUBT_CLOCK,
    DOUBT_LEFT_BY_A, /* from here on, it was not measured properly */
    DOUBT_LEFT_BY_B,
    DOUBT_FAILURES,
} Doubt;

/* What a command left running when it exited. */
typedef struct {
    gboolean any;
    double seconds; /* until that ended; infinite if it did not while it was watched */
    gboolean busy;  /* it was still computing then */
} LeftWork;

/* What a harness counted beside the time, such as allocations. */
typedef struct {
    Metric metric;
    double medians[SIDE_COUNT]; /* NaN if it was not counted */
    Call call;
} Count;

enum { PAIR_COUNTS = 2 };

typedef enum { OUTPUTS_UNKNOWN, OUTPUTS_EMPTY, OUTPUTS_SAME, OUTPUTS_DIFFER } Outputs;

/* One variant of a group against another. */
typedef struct {
    const Rounds *rounds;
    guint baseline, variant;
    gboolean lost_rounds;  /* some were dropped */
    const char *group;     /* NULL outside a suite */
    const char *labels[2]; /* of the baseline, and of the variant */
    gboolean declared;     /* the others of a fixed design are descriptive */
    GArray *differences;   /* of double, by kept round, in the design's terms */
    GArray *kept;          /* of guint: the round of each */
    double medians[2];
    Evidence evidence;                    /* the sequential one. Any design takes its total and its stalls */
    Interval primary;                     /* the design's own, of the differences */
    Evidence change;                      /* the evidence with that interval, as B/A - 1 */
    Interval sensitivity, hodges_lehmann; /* with k = 0 unless the design has them */
    double margin;                        /* in the unit of the differences; 0 for none */
    double drift;                         /* Spearman's rho against the block's number */
    double when_first, when_second; /* the median difference when this variant ran before the first one, and after */
    double common_step, clock_step; /* that all the values are multiples of, and that the worker reported */
    double resolution;              /* the greater of those */
    guint below_resolution;
    Call call;
    Proof proof;
    Doubt doubt;
    gboolean by_total;    /* the call is the total's, and the typical run does not show as much */
    gboolean has_verdict; /* not while a fixed design is incomplete, nor when void */
    Outputs outputs;
    double work_ratio; /* B's work in a run over A's; NaN if that is not known */
    Count counts[PAIR_COUNTS];
    LeftWork left[SIDE_COUNT];
    gboolean timed_unalike; /* one is a whole process, and the other an operation inside one */
} Pair;

static inline const Series *pair_series(const Pair *pair, Side side)
{
    return pair->rounds->series[side == SIDE_A ? pair->baseline : pair->variant];
}

/* A variant's place in a ranking. */
typedef struct {
    guint variant;
    int rank;           /* from 1; variants that are not told apart share one */
    Pair *against_best; /* NULL for the first */
} Place;

typedef struct {
    const Plan *plan; /* NULL for a CSV file */
    const struct Design *design;
    Metric metric;
    Unit unit, difference_unit;
    StoppingRule rule; /* with alpha already shared */
    double alpha, margin_time;
    guint planned_rounds; /* 0 if the design has no set number */
    gboolean same_output;
    Event state; /* EVENT_FINISHED, EVENT_STOPPED, EVENT_FAILED, or earlier while it runs */
    char *detail;
    gboolean is_void;
    GPtrArray *rounds;  /* of each group */
    GPtrArray *pairs;   /* of each variant against the first of its group */
    GArray *places;     /* of Place, best first; empty unless one group has three variants or more */
    const Notes *noted; /* NULL for a CSV file */
    GPtrArray *dropped; /* a line for each dropped block */
    GPtrArray *notes;   /* sentences from the run for the user */
    GPtrArray *method;  /* and those that only say how it was measured */
    GPtrArray *context; /* lines on the machine, commits and inputs */
} Comparison;
