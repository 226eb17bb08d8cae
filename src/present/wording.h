/* Verdicts in words. Returned strings belong to the caller. */
#pragma once

#include "audit/analysis.h"

/* One or two plain sentences on a cell of the matrix. */
char *wording_summary(const Analysis *analysis, const Verdict *verdict);

/* The claim of a stated difference, as strongly as its label allows. SUBJECT names what differs. */
char *wording_claim(const Analysis *analysis, const Verdict *verdict, const char *subject);

/* Everything that a worded claim must state beside it. */
char *wording_evidence(const Analysis *analysis, const Verdict *verdict);

/* What q is not; and for a strong claim, what it may have missed. */
char *wording_caveat(const Analysis *analysis, const Verdict *verdict);

/* A line for each thing that would help a weak claim, with how long it takes. STUDY may hold other conditions. */
char *wording_advice(const Analysis *analysis, const Verdict *verdict, const Study *study);

/* The command that would settle a DIFFERENCE between a series' VARIANT and its RIVAL. */
char *wording_comparison(const char *variant, const char *rival, double difference);

/* "5 runs after 1 warm-up: 1.2 J +/- ...". NULL if the series has no energy. */
char *wording_energy(const Series *series);

/* "2.1% less time, or 2.1% more throughput". The ratios are new over old; a WORK_RATIO of NaN leaves out throughput. */
char *wording_change(double time_ratio, double work_ratio);
