/* A plan: a preset with every name replaced by its definition. */
#pragma once

#include "model/items.h"
#include "model/metric.h"
#include "stats/sequential.h"

enum { PLAN_MOST_ITEMS = 1000, PLAN_MOST_BLOCKS = 1000000, PLAN_MOST_VARIANTS = 1000 };

typedef enum { DESIGN_NONE, DESIGN_SEQUENTIAL, DESIGN_FIXED, DESIGN_RANKING, DESIGN_PLACING } DesignName;

extern const char *const design_names[];

/* Variants that run in the same rounds. */
typedef struct {
    char *name;          /* NULL unless it is one of a suite */
    GPtrArray *variants; /* of the plan's scenarios */
} Group;

typedef struct {
    int design; /* a DesignName */
    char *metric;
    StoppingRule stop;
    double margin_time; /* a fixed design's margin, if it was given as a time */
    double hang;        /* times its variant's median, beyond which a run that the cap cuts off has timed out */
    double block_time;  /* a process makes fewer observations if they would take longer than this; or 0 */
    char *rule;
    GStrv inputs; /* files that must not change */
    gboolean same_output, duet;
    int blocks, most_dropped; /* of a fixed design */
    GStrv orders;             /* of a fixed design: "BAC" runs the second variant first */
} CompareSettings;

typedef struct {
    gboolean on;
    double idle, least_time;
    int warmup, runs;
} EnergySettings;

typedef struct {
    char *name, *description;
    char *folder; /* where the run was asked for */
    GPtrArray *contexts, *conditions, *scenarios;
    GPtrArray *groups;                      /* of a comparison, which hold each scenario once */
    GArray *threads;                        /* NULL: one, but commands are left as they are */
    int executions, sessions, observations; /* 0: for plan_fit to choose */
    int runs;                               /* of each scenario, in place of those sizes and of a stopping rule */
    int seed;
    int warmup; /* -1: each condition's own */
    double spread;
    double time_limit; /* of a survey */
    double budget;     /* of operations, for each run configuration, that plan_fit aims at */
    double estimate;   /* seconds that a context will take, going by a trial; not recorded */
    gboolean shrink;   /* whether plan_fit may take a scenario's `smaller` */
    gboolean built;    /* a trial has run the build steps, so the first pass need not */
    gboolean recorded; /* it was read from a record, so the user's own defaults do not apply */
    GArray *thresholds;
    char *filter;     /* the pattern that a listed benchmark must match */
    gboolean listing; /* its trial is only to list the suites */
    GStrv remarks;    /* sentences for its report, as on a benchmark that not all variants have */
    GStrv notes;      /* what was chosen for the user */
    EnergySettings energy;
    CompareSettings compare;
} Plan;

extern const Field plan_fields[], compare_fields[], energy_fields[];

/* Contexts, conditions and scenarios; NULL-terminated. */
extern const ItemKind *const item_kinds[];

/* With nothing set. A number for which zero is a value is then negative. */
Plan *plan_blank(void);

/* Reads what plan_to_node wrote. It opens no other file and takes no defaults. */
Plan *plan_from_node(const Node *node, GError **error);
Node *plan_to_node(const Plan *plan);

Plan *plan_copy(const Plan *plan);
void plan_free(Plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)

/* Sets one key, such as "seed" or "compare.margin", from typed text. */
gboolean plan_set(Plan *plan, const char *key, const char *text, GError **error);

GPtrArray *plan_items(const Plan *plan, const ItemKind *kind);

/* Takes ITEMS in place of those of their KIND. New scenarios are in no group. */
void plan_replace_items(Plan *plan, const ItemKind *kind, GPtrArray *items);

Group *plan_add_group(Plan *plan, const char *name);

/* Returns its groups, and leaves it with none. */
GPtrArray *plan_take_groups(Plan *plan);

/* NULL if it is in none. */
const Group *plan_group_of(const Plan *plan, const Scenario *scenario);

/* Where a user's scenario runs, going by the plan alone. */
char *plan_folder_of(const Plan *plan, const Scenario *scenario);

/* The condition of its duets, which follows the others; or NULL. */
const Condition *plan_duet_condition(const Plan *plan);
void plan_add_duet_condition(Plan *plan);

void plan_note(Plan *plan, const char *format, ...) G_GNUC_PRINTF(2, 3);

static inline gboolean plan_compares(const Plan *plan)
{
    return plan->compare.design != DESIGN_NONE;
}

/* What its progress is counted in. */
static inline const char *plan_step_name(const Plan *plan)
{
    return plan_compares(plan) ? "round" : "block";
}

/* A survey is a grid of one scenario and its remedies, which take turns until the time is up. */
static inline gboolean plan_surveys(const Plan *plan)
{
    return plan->time_limit > 0;
}

static inline Metric compared_metric(const CompareSettings *settings)
{
    return settings->metric ? metric_find(settings->metric, TRUE, NULL) : METRIC_WALL;
}
