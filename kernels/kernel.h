/* A native kernel. To add one, write its file and list it in kernel.c and in plan/items.c. */
#pragma once

#include <stddef.h>
#include <stdio.h>

typedef struct {
    int size, batch;
    long seed;
} KernelSettings;

typedef struct {
    const char *name;
    void *(*create)(const KernelSettings *settings);
    void (*reset)(void *state); /* untimed, before each run; may be NULL */
    void (*run)(void *state);
    void (*summarise)(const void *state, FILE *reply); /* "\tout.KEY=VALUE" fields, cheap and repeatable */
    void (*destroy)(void *state);
} Kernel;

extern const Kernel matmul_kernel, stream_kernel, infer_kernel, train_kernel, empty_kernel;

/* NULL if there is none of that name. */
const Kernel *kernel_find(const char *name);

/* Zeroed and aligned to a cache line. Exits if there is no memory. */
void *kernel_allocate(size_t count, size_t size);

/* Arrays of uniform numbers within +-SCALE, from the stream that srand48 seeded. */
double *kernel_random_doubles(size_t count, double scale);
float *kernel_random_floats(size_t count, double scale);

/* The sum of at most 64 evenly spaced elements: reading more would disturb the cache. */
double kernel_sample_doubles(const double *values, size_t count);
double kernel_sample_floats(const float *values, size_t count);
