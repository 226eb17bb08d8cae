/* What is run in one observation, and what follows from that. */
#pragma once

#include "base/schema.h"

typedef enum { WORKLOAD_KERNEL, WORKLOAD_COMMAND, WORKLOAD_PYTHON, WORKLOAD_WORKER } WorkloadKind;
typedef enum { KERNEL_NONE, KERNEL_MATMUL, KERNEL_STREAM, KERNEL_INFER, KERNEL_TRAIN, KERNEL_EMPTY } KernelName;
typedef enum { FRAMEWORK_NATIVE, FRAMEWORK_NUMPY, FRAMEWORK_PYTORCH, FRAMEWORK_TENSORFLOW } Framework;

/* How a command lists its benchmarks and runs one of them. */
typedef enum { HARNESS_NONE, HARNESS_C, HARNESS_GO, HARNESS_GBENCH } Harness;

extern const char *const harness_names[];
extern const char *const workload_kind_names[];
extern const char *const kernel_names[];
extern const char *const framework_names[];

typedef struct {
    union {
        struct {
            int kind;   /* a WorkloadKind */
            char *text; /* the command, the Python file or the worker's command line; NULL for a kernel */
        };
        TaggedText tagged;
    };
    int kernel, framework, size, batch;
    double flops, bytes;
    int harness;
    char *results, *time_from, *unit; /* where a command writes its times; or the pattern of the one that it prints */
    char *benchmark;                  /* the one of a suite that is meant */
    int suite;                        /* from 1; those that were listed from one scenario share it */
    GStrv parameters;                 /* NAME=VALUE for each {NAME} that was filled in */
} Workload;

/* The work in one observation, from which rates are derived; 0 where it is not known. */
typedef struct {
    double flops, bytes, samples;
} Work;

Work workload_work(const Workload *workload);

/* Bytes of arrays that a built-in kernel holds; 0 for anything else. */
double workload_memory(const Workload *workload);

static inline gboolean workload_uses_python(const Workload *workload)
{
    return workload->kind == WORKLOAD_PYTHON || workload->framework != FRAMEWORK_NATIVE;
}

/* Whether it is a user's function, which one of our workers calls. */
static inline gboolean workload_is_function(const Workload *workload)
{
    return workload->kind == WORKLOAD_PYTHON || workload->harness == HARNESS_C;
}

/* Whether it is a command that tells its own times. */
static inline gboolean workload_reports(const Workload *workload)
{
    return workload->harness == HARNESS_GO || workload->harness == HARNESS_GBENCH || workload->results ||
           workload->time_from;
}

/* The command line that it starts, or NULL. */
static inline const char *workload_command_line(const Workload *workload)
{
    return workload->kind == WORKLOAD_PYTHON ? NULL : workload->text;
}

/* NAME is its scenario's, for the message. */
gboolean workload_check(const Workload *workload, const char *name, GError **error);

/* Whether COMMAND has an unquoted pipe, list or redirection. */
gboolean command_has_operator(const char *command);

/* Whether COMMAND means more to a shell than a program and its arguments. */
gboolean command_needs_shell(const char *command);
