/* The blocks of a plan, their order, and how long they take. */
#pragma once

#include "plan/plan.h"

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
    int execution, session;
} PlannedBlock;

GArray *plan_configurations(const Plan *plan);

gboolean plan_has_only_commands(const Plan *plan);

/* Observations in a block of SCENARIO, and how many of them the configured phase leaves out. */
int plan_observations(const Plan *plan, const Scenario *scenario);
int plan_warmup(const Plan *plan, const Condition *condition, const Scenario *scenario);

/* Blocks in each context; for a sequential comparison, which has no set number, 0. */
double plan_block_count(const Plan *plan);

/* One session's blocks, in their seeded order. */
GArray *plan_session(const Plan *plan, const Condition *condition, int execution, int session);

/* The variants of the group that starts at scenario FIRST. */
guint plan_group_size(const Plan *plan, guint first);

/* The order of a comparison's block, counted from 1: ORDER[position] is a variant of the group at FIRST. */
void plan_variant_order(const Plan *plan, guint first, int block, int *order);

/* The comparison's stopping rule, with alpha shared among all its pairs. */
StoppingRule plan_stopping_rule(const Plan *plan);

/* Seconds that one context takes, given a Cost for each scenario. With NULL, the pauses alone. */
double plan_duration(const Plan *plan, const Cost *costs);
