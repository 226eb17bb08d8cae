/* A paired comparison, analysed under the design that was declared for it. */
#pragma once

#include "record/rounds.h"
#include "report/document.h"

/* Why a pair has no call, or its requirement no proof. */
typedef enum {
    DOUBT_NOISE, /* the interval itself does not say */
    DOUBT_BLOCKS,
    DOUBT_EARLY,
    DOUBT_TOTAL,
    DOUBT_ORDER,
    DOUBT_CLOCK,
    DOUBT_LEFT_BY_A,
    DOUBT_LEFT_BY_B,
} Doubt;

/* What a command left running when it exited. */
typedef struct {
    gboolean any;
    double seconds; /* until that ended; infinite if it did not while it was watched */
    gboolean busy;  /* it was still computing then */
} LeftWork;

typedef enum { OUTPUTS_UNKNOWN, OUTPUTS_SAME, OUTPUTS_DIFFER } Outputs;

/* One variant against the first of its group. */
typedef struct {
    const Rounds *rounds;
    guint variant;
    const char *group;     /* NULL outside a suite */
    const char *labels[2]; /* of the first variant, and of this one */
    gboolean declared;     /* the others of a fixed design are descriptive */
    GArray *differences;   /* of double, by kept block: B - A when fixed, and B/A - 1 when sequential */
    GArray *kept;          /* of guint: the round of each */
    double medians[2];
    Evidence evidence;                             /* of a fixed design, only the total and the stalls are used */
    Interval primary, sensitivity, hodges_lehmann; /* fixed */
    double margin;                                 /* in the unit of the differences; 0 for none */
    double drift;                                  /* Spearman's rho against the block's number */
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
    LeftWork left[SIDE_COUNT];
    gboolean timed_unalike; /* one is a whole process, and the other an operation inside one */
} Pair;

static inline const Series *pair_series(const Pair *pair, Side side)
{
    return pair->rounds->series[side == SIDE_A ? 0 : pair->variant];
}

typedef struct {
    const Plan *plan; /* NULL for a CSV file */
    Design design;
    CompareMetric metric;
    Unit unit;
    StoppingRule rule; /* with alpha already shared */
    double alpha, margin_time;
    int most_dropped;
    guint planned_blocks; /* of a fixed design */
    gboolean same_output;
    Event state; /* EVENT_FINISHED, EVENT_STOPPED, EVENT_FAILED, or earlier while it runs */
    char *detail;
    gboolean is_void;
    GPtrArray *rounds; /* of each group */
    GPtrArray *pairs;
    GPtrArray *dropped; /* a line for each dropped block */
    GPtrArray *notes;   /* sentences from the run for the user */
    GPtrArray *context; /* lines on the machine, commits and inputs */
} Comparison;

Comparison *comparison_of_record(const Record *record);

/* A paired CSV file as a fixed design. NAMES, which may be empty, start with the declared pair;
 * SETTINGS has the metric, margin and requirement. */
Comparison *comparison_of_study(const Study *study, const char *const *names, const CompareSettings *settings,
                                GError **error);

void comparison_free(Comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)

/* Over the declared pairs: refuted if any is, and proved only if all are. */
Proof comparison_proof(const Comparison *comparison);

/* The exit status that it calls for. */
int comparison_status(const Comparison *comparison);
