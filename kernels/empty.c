/* No work at all, to show what the harness itself adds to an observation. */
#include "kernel.h"

static void *create(const KernelSettings *settings)
{
    (void)settings;
    return NULL;
}

static void nothing(void *state)
{
    (void)state;
}

static void summarise(const void *state, FILE *reply)
{
    (void)state;
    fputs("\tout.shape=0", reply);
}

const Kernel empty_kernel = {"empty", create, NULL, nothing, summarise, nothing};
