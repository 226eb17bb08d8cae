#include "kernel.h"

#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE = 64, SAMPLED = 64 };

const Kernel *kernel_find(const char *name)
{
    static const Kernel *const kernels[] = {&matmul_kernel, &stream_kernel, &infer_kernel, &train_kernel,
                                            &empty_kernel};
    for (size_t i = 0; i < sizeof kernels / sizeof(const Kernel *); i++)
        if (strcmp(kernels[i]->name, name) == 0)
            return kernels[i];
    return NULL;
}

void *kernel_allocate(size_t count, size_t size)
{
    void *memory = NULL;
    if (posix_memalign(&memory, CACHE_LINE, count * size) != 0) {
        fprintf(stderr, "out of memory for %zu bytes\n", count * size);
        exit(1);
    }
    return memset(memory, 0, count * size);
}

double *kernel_random_doubles(size_t count, double scale)
{
    double *values = kernel_allocate(count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = (2 * drand48() - 1) * scale;
    return values;
}

float *kernel_random_floats(size_t count, double scale)
{
    float *values = kernel_allocate(count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = (float)((2 * drand48() - 1) * scale);
    return values;
}

double kernel_sample_doubles(const double *values, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i += count / SAMPLED + 1)
        sum += values[i];
    return sum;
}

double kernel_sample_floats(const float *values, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i += count / SAMPLED + 1)
        sum += values[i];
    return sum;
}
