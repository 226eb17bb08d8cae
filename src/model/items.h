/* What a plan is made of: contexts, conditions and scenarios. noisefloor-presets(5) describes every key. */
#pragma once

#include "base/units.h"
#include "model/workload.h"

/* Every item starts with these. */
typedef struct {
    char *name, *description;
} Item;

typedef struct {
    char *name, *description;
    GArray *cpus;
    int cpu_count;
    int nice;
    gboolean fixed_addresses; /* address randomisation is off */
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
    gboolean duet; /* its blocks run two at a time, on one CPU */
    int warmup;
    double session_delay, pacing;
    int most_failures, most_deferrals, most_short_blocks;
    double retry_limit, block_limit, start_limit;
} Condition;

#define NO_SHELL "none"
#define WORKING_TREE "."

typedef enum { OUTPUT_DRAIN, OUTPUT_DISCARD } OutputMode;

/* What a survey tries on a copy of its scenario. Each is something that a context can keep. */
typedef enum { REMEDY_NONE, REMEDY_PIN, REMEDY_PRIORITY, REMEDY_FIXED_ADDRESSES } RemedyKind;

enum { REMEDY_NICENESS = -10 };

typedef struct {
    int kind; /* a RemedyKind */
    int cpu;
} Remedy;

/* "pinned to CPU 1". */
ShortText remedy_phrase(Remedy remedy);

typedef struct {
    char *name, *description, *role;
    Workload workload;
    gboolean shell;
    char *shell_program; /* a command line, or NO_SHELL; NULL leaves the choice to noisefloor */
    GArray *exit_codes;  /* of int, that are accepted beside 0; may be NULL */
    int stdout_mode;
    int threads; /* in place of the plan's list */
    char *smaller;
    char *origin; /* the folder of the file that defined it, where its relative paths start */
    char *dir, *interpreter;
    char *revision; /* of the git repository that it runs in, or WORKING_TREE; or NULL */
    char *checkout; /* the folder that holds that, once it is built */
    GStrv borrowed; /* what that lacked, and has from the working tree */
    GStrv env;
    char *build, *setup, *prepare, *cleanup;
    double timeout;
    char *input, *output; /* a file for a command's standard input, and one that it writes */
    char *label;          /* what a comparison's answer calls it, if the user has said */
    gboolean is_control;  /* a copy of the first variant or scenario, which shows what no difference looks like */
    Remedy remedy;
} Scenario;

/* A command is timed whole, as a new process in each observation. Anything else times itself inside a worker. */
static inline gboolean scenario_is_working_tree(const Scenario *scenario)
{
    return g_strcmp0(scenario->revision, WORKING_TREE) == 0;
}

static inline gboolean scenario_is_command(const Scenario *scenario)
{
    return scenario->workload.kind == WORKLOAD_COMMAND;
}

/* Whether it runs anything that noisefloor did not ship. */
static inline gboolean scenario_is_users(const Scenario *scenario)
{
    return scenario->workload.text || scenario->build || scenario->setup || scenario->prepare || scenario->cleanup;
}

/* What is typed to measure it: its command or Python file, or else its name. */
const char *scenario_typed(const Scenario *scenario);

/* The group of like workloads that role summaries cover. The caller frees it. */
char *scenario_role(const Scenario *scenario);

/* For a Field that holds a regular expression. */
gboolean check_pattern(const char *pattern, GError **error);

gboolean scenario_check(const Scenario *scenario, GError **error);

typedef struct {
    const char *noun;   /* "context" */
    const char *plural; /* "contexts": its folder, and its key in a preset */
    const Field *fields;
    size_t size;
    GDestroyNotify free;
} ItemKind;

extern const ItemKind context_kind, condition_kind, scenario_kind;

void *item_copy(const ItemKind *kind, const void *item);
GPtrArray *item_list_new(const ItemKind *kind);

/* The item called NAME, or NULL. */
void *item_find(const GPtrArray *items, const char *name);
