/* Inference through a 784-128-64-10 network. Its state is a Network. */
#include <stdlib.h>

#include "kernel.h"
#include "network.h"

static void *create(const KernelSettings *settings)
{
    Network *network = kernel_allocate(1, sizeof *network);
    network_init(network, (const int[]){784, 128, 64, 10}, settings->batch, settings->seed);
    return network;
}

static void run(void *state)
{
    network_forward(state);
}

static void summarise(const void *state, FILE *reply)
{
    const Network *network = state;
    fprintf(reply, "\tout.shape=%dx%d\tout.sum=%.17g", network->batch, network->width[LAYERS],
            kernel_sample_floats(network->activation[LAYERS], (size_t)network->batch * network->width[LAYERS]));
}

static void destroy(void *state)
{
    network_clear(state);
    free(state);
}

const Kernel infer_kernel = {"mlp-infer", create, NULL, run, summarise, destroy};
