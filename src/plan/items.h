/* What a plan is made of: contexts, conditions and scenarios. noisefloor-presets(5) describes every key. */
#pragma once

#include "plan/schema.h"

/* Every item starts with these. */
typedef struct {
    char *name, *description;
} Item;

typedef struct {
    char *name, *description;
    GArray *cpus;
    int cpu_count;
    int nice;
    GStrv env;
    char *python;
    char *launcher, *program;
    double heartbeat;
    double load_busy, load_quiet; /* mean lengths of the synthetic load's bursts and rests */
} Context;

typedef enum { SCOPE_OTHERS, SCOPE_SYSTEM } GateScope;

typedef struct {
    double threshold; /* 0: record the load, but never defer */
    double window;
    gboolean pause;
    int scope;
    double run_queue; /* the share of the window that the worker may wait for a CPU; 0: any */
    double backoff, longest_backoff;
} GateRule;

typedef struct {
    char *name, *description;
    GateRule gate;
    int warmup;
    double session_delay, pacing;
    int most_failures, most_deferrals, most_short_blocks;
    double retry_limit, block_limit, start_limit;
} Condition;

typedef enum { KERNEL_NONE, KERNEL_MATMUL, KERNEL_STREAM, KERNEL_INFER, KERNEL_TRAIN, KERNEL_EMPTY } KernelName;
typedef enum { FRAMEWORK_NATIVE, FRAMEWORK_NUMPY, FRAMEWORK_PYTORCH, FRAMEWORK_TENSORFLOW } Framework;
typedef enum { OUTPUT_DRAIN, OUTPUT_DISCARD } OutputMode;

extern const char *const kernel_names[];
extern const char *const framework_names[];

typedef struct {
    char *name, *description, *role;
    int kernel, framework, size, batch;
    char *command, *python, *worker;
    gboolean shell;
    int stdout_mode;
    int threads; /* in place of the plan's list */
    char *smaller;
    double flops, bytes;
    char *origin; /* the folder of the file that defined it, where its relative paths start */
    char *dir, *interpreter;
    GStrv env;
    char *build, *setup, *prepare, *cleanup;
    double timeout;
    char *input, *output; /* a file for a command's standard input, and one that it writes */
    char *label;          /* what a comparison's answer calls it */
    char *group;          /* variants of one group are compared with its first */
} Scenario;

typedef struct {
    const char *noun;   /* "context" */
    const char *plural; /* "contexts": its folder, and its key in a preset */
    const Field *fields;
    size_t size;
    GDestroyNotify free;
} ItemKind;

extern const ItemKind context_kind, condition_kind, scenario_kind;

/* An item with the method's defaults. */
void *item_new(const ItemKind *kind, const char *name, GError **error);
void *item_copy(const ItemKind *kind, const void *item);
GPtrArray *item_list_new(const ItemKind *kind);

/* The item called NAME, or NULL. */
void *item_find(const GPtrArray *items, const char *name);
