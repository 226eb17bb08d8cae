/* The method's cut-offs and defaults: conf/method.yaml, under the user's file of that name. */
#pragma once

#include "base/node.h"

typedef struct {
    double cautious_rate, strong_rate, floor_rate;
    int least_blocks, strong_blocks;
    double lasting_span, short_share, long_share;
    double alpha, power;
    double high_cv, medium_cv;
    int least_screened;
    int draws, seed;
    GStrv rules;        /* the default rule, then those that shorter blocks fall back to */
    GArray *skips;      /* of int: the exclusions of the phase-sensitivity table */
    GArray *thresholds; /* of int, in percent */
    struct {
        int executions, sessions, observations;
        int least_executions, least_observations;
        double stretch;
        double variant_time;
    } fit;
    struct {
        int blocks, observations, command_observations, least_rounds;
        double least_gain, most_slowdown;
    } survey;
    double most_build_megabytes;
} Method;

/* Call once, before any thread starts. */
gboolean method_load(GError **error);

const Method *method(void);

/* The default of a comparison's KEY, which is a count or a duration. */
double method_compare_number(const char *key);

/* The layers of defaults under KEY, the user's last; either may be NULL. */
void method_defaults(const char *key, const Node *layers[2]);
