/* The sequential paired design: what the blocks so far show, and when to stop. */
#pragma once

#include "stats/interval.h"
#include "stats/total.h"

typedef enum { CALL_UNRESOLVED, CALL_FASTER, CALL_SLOWER, CALL_EQUIVALENT, CALL_VOID } Call;
typedef enum { REQUIRE_NOTHING, REQUIRE_FASTER, REQUIRE_NOT_SLOWER, REQUIRE_EQUIVALENT } Requirement;
typedef enum { PROOF_UNDECIDED, PROOF_PROVED, PROOF_REFUTED } Proof;
typedef enum { SIDE_A, SIDE_B, SIDE_COUNT } Side;

extern const char *const call_names[];
extern const char *const requirement_names[];
extern const char *const proof_names[];

/* The exit status that it calls for. */
int proof_status(Proof proof);

/* What is declared before a comparison. Shares are fractions, and times are seconds. */
typedef struct {
    double alpha, margin, precision;
    int requirement;
    int proof_blocks;  /* before equivalence or a proof; and before any stop, unless least_time has passed */
    int least_blocks;  /* before the budget ends; they are then enough for equivalence or a proof */
    int blocks;        /* if not 0, just so many, in place of the budget and of any early stop */
    double least_time; /* until then, a variant that has stalled wins nothing by its typical run */
    double budget, max_time;
    double early_share; /* of alpha, at which a typical difference must show before least_time */
    double total_share; /* of alpha, for the interval on the total */
    double stall;       /* a run over this many times its variant's median has stalled */
} StoppingRule;

typedef struct {
    size_t count;
    double median; /* of the stalled runs */
} Stalls;

/* B against A. Changes are B/A - 1. */
typedef struct {
    size_t blocks, k;
    double median, low, high; /* the change in the typical run */
    gboolean convincing;      /* that interval excludes 0 at the rule's early share of alpha too */
    TotalChange total;
    Stalls stalls[SIDE_COUNT];
} Evidence;

typedef struct {
    GArray *sorted_logs, *sorted_runs[SIDE_COUNT];
    Totals totals;
} Sequence;

void sequence_init(Sequence *sequence);
void sequence_clear(Sequence *sequence);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sequence, sequence_clear)

/* A block in which A or B is zero has no ratio, and counts only towards the total. */
void sequence_add(Sequence *sequence, double a, double b);

/* For runs whose VALUES leave out their slow moments. The total and the stalls come from their MEANS. */
void sequence_add_with_means(Sequence *sequence, const double values[SIDE_COUNT], const double means[SIDE_COUNT]);
Evidence sequence_evidence(const Sequence *sequence, const StoppingRule *rule);

typedef struct {
    Call call;
    Proof proof;
    gboolean by_total; /* the total says what the typical run does not */
} Judgement;

/* What EVIDENCE from blocks that took SECONDS shows. SPENT says that the budget has ended. */
Judgement sequential_judge(const Evidence *evidence, const StoppingRule *rule, double seconds, gboolean spent);

/* The question is the requirement if there is one, and otherwise whether the two differ. */
gboolean question_is_answered(const StoppingRule *rule, Call call, Proof proof);

/* Whether nothing more need be measured. */
gboolean sequential_settled(const Evidence *evidence, const StoppingRule *rule, double seconds);

/* Whether the interval is as narrow as the rule's precision asks. */
gboolean sequential_precise(const Evidence *evidence, const StoppingRule *rule);

/* Whether the budget has ended. */
gboolean sequential_spent(size_t blocks, const StoppingRule *rule, double elapsed);

/* The call of an interval alone. Equivalence needs a MARGIN above 0, and then comes first. */
Call interval_call(const Interval *interval, double margin);

/* Whether CHANGE lies where CALL says that it does. */
gboolean call_fits(Call call, double change, double margin);

/* What an interval of changes shows about a requirement, provided that the change in the TOTAL agrees. */
Proof requirement_shown(Requirement requirement, double low, double high, double total, double margin);
