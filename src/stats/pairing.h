/* Which blocks may be paired, and the exact and Monte Carlo rates under each choice. */
#pragma once

#include "stats/rule.h"

typedef enum {
    PAIRING_CROSS_BLOCK,
    PAIRING_ADJACENT,
    PAIRING_WITHIN_EXECUTION,
    PAIRING_RANDOM_SPLIT,
    PAIRING_COUNT
} Pairing;

extern const char *const pairing_names[];

/* Sets of blocks; a pairing's pairs are all the pairs within each set. */
typedef struct Pairs Pairs;

/* EXECUTIONS has a number for each block of WINDOWS, which must outlive the result. Not for the random split. */
Pairs *pairs_new(const Ragged *windows, Pairing pairing, const double *executions);
void pairs_free(Pairs *pairs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pairs, pairs_free)

gboolean pairs_exist(const Pairs *pairs);

/* Writes the exact rate at each of COUNT thresholds. */
void pairs_rates(const Pairs *pairs, const double *thresholds, size_t count, double *rates);

typedef struct {
    size_t block[2], window[2];
    double estimate[2];
    double difference;
} Draw;

/* One pair of blocks and a window in each, all uniformly. Pairs must exist. */
Draw pairs_draw(const Pairs *pairs, GRand *random);

/* Writes the D of DRAWS random splits of 2 x SIZE distinct VALUES; FALSE if there are too few. */
gboolean pairing_split_draws(const double *values, size_t count, Rule rule, gboolean higher_is_better, size_t size,
                             GRand *random, double *differences, size_t draws);

/* The share of DIFFERENCES that exceed THRESHOLD. */
double pairing_drawn_rate(const double *differences, size_t draws, double threshold);
