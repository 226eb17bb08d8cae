/* The blocks of a plan, their order, and how long they take. */
#pragma once

#include "model/plan.h"

/* A scenario at a thread count; 0 threads leaves a command's own settings alone. */
typedef struct {
    const Scenario *scenario;
    int threads;
} Configuration;

/* What a trial found, in seconds. */
typedef struct {
    double operation; /* one observation, with its untimed steps */
    double start;     /* what each block costs besides */
    double timed;     /* one operation alone, as the worker timed it; 0 if unknown */
} Cost;

typedef struct {
    const Condition *condition;
    Configuration configuration;
    int execution, session; /* in a grid */
    int round, position;    /* in a comparison */
} PlannedBlock;

/* The scenario at its own thread count, or else at the plan's first. */
Configuration plan_configuration(const Plan *plan, const Scenario *scenario);

GArray *plan_configurations(const Plan *plan);

gboolean plan_has_only_commands(const Plan *plan);

/* Whether it is a command that has a block for each run, and warms up before the first. */
gboolean plan_runs_once_a_block(const Plan *plan, const Scenario *scenario);

/* Observations in a block of SCENARIO, and how many of them the configured phase leaves out. */
int plan_observations(const Plan *plan, const Scenario *scenario);
int plan_warmup(const Plan *plan, const Condition *condition, const Scenario *scenario);

/* Blocks in each context; for a sequential comparison, which has no set number, 0. */
double plan_block_count(const Plan *plan);

/* A comparison's rounds; 0 if it has no set number. */
guint plan_round_count(const Plan *plan);

/* One session's blocks, in their seeded order. */
GArray *plan_session(const Plan *plan, const Condition *condition, int execution, int session);

/* Bytes to add to the environment, which move the stack. They are the same for a whole round or session. */
int plan_padding(const Plan *plan, const PlannedBlock *block);

/* Seconds that one context takes, given a Cost for each scenario. With NULL, the pauses alone. */
double plan_duration(const Plan *plan, const Cost *costs);
