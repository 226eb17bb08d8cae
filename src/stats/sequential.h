/* The sequential paired design: what the log ratios so far show, and when to stop. */
#pragma once

#include "stats/interval.h"

typedef enum { CALL_UNRESOLVED, CALL_FASTER, CALL_SLOWER, CALL_EQUIVALENT, CALL_VOID } Call;
typedef enum { REQUIRE_NOTHING, REQUIRE_FASTER, REQUIRE_NOT_SLOWER, REQUIRE_EQUIVALENT } Requirement;
typedef enum { PROOF_UNDECIDED, PROOF_PROVED, PROOF_REFUTED } Proof;

extern const char *const call_names[];
extern const char *const requirement_names[];
extern const char *const proof_names[];

/* What is declared before a comparison. Shares are fractions, and times are seconds. */
typedef struct {
    double alpha, margin, precision;
    int requirement;
    int least_blocks; /* before any stop, unless least_time has passed */
    int proof_blocks; /* before `equivalent`, or a proved requirement */
    double least_time, budget, max_time;
    double early_share; /* of alpha, at which a difference must show to stop before least_time; 0 for all of it */
} StoppingRule;

/* B against A. All but the count are relative changes, B/A - 1. */
typedef struct {
    size_t blocks, k;
    double median, low, high;
    double total; /* of the sums, which rare slow runs move */
} Evidence;

typedef struct {
    GArray *sorted_logs;
    double total_a, total_b;
} Sequence;

void sequence_init(Sequence *sequence);
void sequence_clear(Sequence *sequence);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sequence, sequence_clear)

/* A and B must be positive. */
void sequence_add(Sequence *sequence, double a, double b);
Evidence sequence_evidence(const Sequence *sequence, double alpha);

Call sequential_call(const Evidence *evidence, const StoppingRule *rule);
Proof sequential_proof(const Evidence *evidence, const StoppingRule *rule);

/* Whether the interval is as narrow as the rule's precision asks. */
gboolean sequential_precise(const Evidence *evidence, const StoppingRule *rule);

/* Whether to measure no more: it is settled, and if that is by a difference found early, convincingly. */
gboolean sequence_may_stop(const Sequence *sequence, const StoppingRule *rule, double elapsed);

/* Whether the question is answered, ELAPSED seconds in. */
gboolean sequential_settled(const Evidence *evidence, const StoppingRule *rule, double elapsed);

/* Whether the budget has ended. */
gboolean sequential_spent(size_t blocks, const StoppingRule *rule, double elapsed);

/* The fixed design's call. Equivalence needs a MARGIN above 0, and then comes first. */
Call interval_call(const Interval *interval, double margin);

/* What an interval of changes alone shows about a requirement. */
Proof requirement_shown(Requirement requirement, double low, double high, double margin);
