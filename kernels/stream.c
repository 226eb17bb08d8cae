/* A copy of `size` megabytes. Like NumPy's, it takes one thread whatever the thread count. */
#include <stdlib.h>
#include <string.h>

#include "kernel.h"

typedef struct {
    size_t count;
    double *source, *target;
} Stream;

static void *create(const KernelSettings *settings)
{
    Stream *stream = kernel_allocate(1, sizeof *stream);
    stream->count = (size_t)settings->size * 1000000 / sizeof(double);
    stream->source = kernel_allocate(stream->count, sizeof(double));
    stream->target = kernel_allocate(stream->count, sizeof(double));
    srand48(settings->seed);
    double first = drand48();
    for (size_t i = 0; i < stream->count; i++)
        stream->source[i] = first + (double)i;
    return stream;
}

static void run(void *state)
{
    const Stream *stream = state;
    memcpy(stream->target, stream->source, stream->count * sizeof(double));
}

static void summarise(const void *state, FILE *reply)
{
    const Stream *stream = state;
    fprintf(reply, "\tout.shape=%zu\tout.sum=%.17g", stream->count,
            kernel_sample_doubles(stream->target, stream->count));
}

static void destroy(void *state)
{
    Stream *stream = state;
    free(stream->source);
    free(stream->target);
    free(stream);
}

const Kernel stream_kernel = {"stream", create, NULL, run, summarise, destroy};
