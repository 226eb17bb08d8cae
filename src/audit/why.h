/* Of one workload on one machine: what can be resolved, where the noise comes from, and what helps. */
#pragma once

#include "audit/pairs.h"
#include "audit/remedies.h"
#include "audit/sources.h"

/* A noise floor from another of the user's records. */
typedef struct {
    double floor;
    ShortText when;
} EarlierFloor;

/* It holds nothing of the record, which may go on growing. */
typedef struct {
    char *workload;
    const char *variant, *rival; /* as in its Series; interned */
    gboolean is_command, is_survey;
    guint runs;
    double floor, floor_seconds; /* of two separate runs, and the time that they take */
    double seconds;              /* that a comparison is given */
    PairNoise pairs, duet;
    Sources sources;
    char *programs;      /* that took the CPUs; empty if none was seen */
    GArray *remedies;    /* of Tried */
    GPtrArray *settings; /* of Note */
    GArray *earlier;     /* of EarlierFloor, newest first */
} Why;

/* RECORD holds the SERIES, or is NULL. Of a survey, it is about the plain scenario whatever the series. */
Why *why_new(const Series *series, const Record *record);
void why_free(Why *why);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Why, why_free)

/* Reads the user's earlier records of the same workload and machine. */
void why_look_back(Why *why, const Series *series, const Record *record);

/* The one with the highest noise floor. */
const Series *why_noisiest(const GPtrArray *all);

/* As pair_noise_seconds, but no less than the sequential design takes anyway. */
double why_seconds_to_resolve(PairNoise noise, double difference);

/* What pairs of this SERIES resolve within a comparison's usual budget, which goes to *SECONDS. */
double why_pairs_resolve(const Series *series, double *seconds);
