/* A plan: a preset with every name replaced by its definition. */
#pragma once

#include "plan/scenario.h"
#include "stats/sequential.h"

typedef enum { DESIGN_NONE, DESIGN_SEQUENTIAL, DESIGN_FIXED } Design;
typedef enum { COMPARE_WALL, COMPARE_CPU, COMPARE_ENERGY } CompareMetric;

extern const char *const design_names[];
extern const char *const compare_metric_names[];

typedef struct {
    int design;
    int metric; /* -1 until it is chosen */
    StoppingRule stop;
    double margin_time; /* a fixed design's margin, if it was given as a time */
    double hang;        /* times its variant's median, beyond which a run that the cap cuts off has timed out */
    char *rule;
    GStrv inputs; /* files that must not change */
    gboolean same_output;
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
    GArray *threads;                        /* NULL: one, but commands are left as they are */
    int executions, sessions, observations; /* 0: for plan_fit to choose */
    int seed;
    int warmup; /* -1: each condition's own */
    double spread;
    double budget;     /* of operations, for each run configuration, that plan_fit aims at */
    double estimate;   /* seconds that a context will take, going by a trial; not recorded */
    gboolean shrink;   /* whether plan_fit may take a scenario's `smaller` */
    gboolean built;    /* a trial has run the build steps, so the first pass need not */
    gboolean recorded; /* it was read from a record, so the user's own defaults do not apply */
    GArray *thresholds;
    GStrv notes; /* what was chosen for the user */
    EnergySettings energy;
    CompareSettings compare;
} Plan;

/* The method's defaults, with no scenarios. */
Plan *plan_new(GError **error);

/* A preset by name or path; a record's manifest serves too. */
Plan *plan_load(const char *preset, GError **error);

/* Reads what plan_to_node wrote. It opens no other file and takes no defaults. */
Plan *plan_from_node(const Node *node, GError **error);

Node *plan_to_node(const Plan *plan);
Plan *plan_copy(const Plan *plan);
void plan_free(Plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)

/* Sets one key, such as "seed" or "compare.margin", from typed text. */
gboolean plan_set(Plan *plan, const char *key, const char *text, GError **error);

/* Takes the defaults of the method's "compare" or "energy" for the keys that are still unset. */
gboolean plan_take_defaults(Plan *plan, const char *group, GError **error);

GPtrArray *plan_items(const Plan *plan, const ItemKind *kind);

/* Replaces the items of KIND by the comma-separated NAMES, taking those that the plan defines before the catalog's. */
gboolean plan_choose(Plan *plan, const ItemKind *kind, const char *names, GError **error);

/* The same, but appends them to CHOSEN. */
gboolean plan_find_items(const Plan *plan, const ItemKind *kind, const char *names, GPtrArray *chosen, GError **error);

/* The user has chosen the scenarios, so none gives way to a smaller one, and each gets the default budget. */
void plan_keep_choice(Plan *plan);

void plan_note(Plan *plan, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Writes the plan as one of the user's presets, never over an existing file, and returns the path. */
char *plan_save_preset(const Plan *plan, const char *name, GError **error);

static inline gboolean plan_compares(const Plan *plan)
{
    return plan->compare.design != DESIGN_NONE;
}
