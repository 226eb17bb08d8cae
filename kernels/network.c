#include "network.h"

#include <cblas.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "kernel.h"

void network_init(Network *network, const int width[LAYERS + 1], int batch, long seed)
{
    srand48(seed);
    *network = (Network){.batch = batch};
    memcpy(network->width, width, sizeof network->width);
    for (int layer = 0; layer < LAYERS; layer++)
        network->offset[layer + 1] = network->offset[layer] + ((size_t)width[layer] + 1) * width[layer + 1];
    network->parameters = kernel_random_floats(network->offset[LAYERS], 1);
    for (int layer = 0; layer < LAYERS; layer++)
        cblas_sscal((int)(network->offset[layer + 1] - network->offset[layer]), 1 / sqrtf((float)width[layer]),
                    network->parameters + network->offset[layer], 1);
    for (int layer = 0; layer <= LAYERS; layer++)
        network->activation[layer] = kernel_random_floats((size_t)batch * width[layer], 1);
}

void network_clear(Network *network)
{
    free(network->parameters);
    for (int layer = 0; layer <= LAYERS; layer++)
        free(network->activation[layer]);
}

static void add_bias(float *restrict values, const float *restrict bias, int count, float least)
{
    for (int i = 0; i < count; i++) {
        float sum = values[i] + bias[i];
        values[i] = sum > least ? sum : least;
    }
}

void network_forward(const Network *network)
{
    for (int layer = 0; layer < LAYERS; layer++) {
        int inputs = network->width[layer];
        int outputs = network->width[layer + 1];
        const float *weights = network->parameters + network->offset[layer];
        const float *in = network->activation[layer];
        float *out = network->activation[layer + 1];
        if (network->batch == 1)
            cblas_sgemv(CblasRowMajor, CblasTrans, inputs, outputs, 1, weights, outputs, in, 1, 0, out, 1);
        else
            cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, network->batch, outputs, inputs, 1, in, inputs,
                        weights, outputs, 0, out, outputs);
        for (int row = 0; row < network->batch; row++)
            add_bias(out + (size_t)row * outputs, network->parameters + network_bias_offset(network, layer), outputs,
                     layer + 1 < LAYERS ? 0 : -INFINITY);
    }
}
