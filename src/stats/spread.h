/* Spread by Gini's mean difference: how far apart two values lie on average. Unlike a variance or an upper quantile,
 * it is not decided by a few of them. */
#pragma once

#include <glib.h>

double spread_of(const double *values, size_t count);

/* The share of TOTALS' spread that PART, which is one of their terms, accounts for. The shares of all terms add up
 * to 1 (Lerman and Yitzhaki, Review of Economics and Statistics 67(1), 1985). */
double spread_share(const double *part, const double *totals, size_t count);

/* A value, and the round in which it was measured, from 0. */
typedef struct {
    double value;
    int round;
} Dated;

/* 1 - the spread with a remedy over that without, and its interval. */
typedef struct {
    double gain, low, high;
} Gain;

/* PLAIN and REMEDIED hold Dated values from the same ROUNDS. The interval is a jackknife over stretches of rounds,
 * so a spell of noise counts once. */
Gain spread_gain(const GArray *plain, const GArray *remedied, int rounds, double alpha);
