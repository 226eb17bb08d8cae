/* A three-layer ReLU network in float32, for the inference and training kernels. */
#pragma once

#include <stddef.h>

enum { LAYERS = 3 };

typedef struct {
    int batch;
    int width[LAYERS + 1];
    float *parameters;             /* each layer's weights (inputs x outputs, row-major), then its biases */
    size_t offset[LAYERS + 1];     /* where a layer's start; the last is their count */
    float *activation[LAYERS + 1]; /* batch x width; the first is the input */
} Network;

/* Seeded weights and input. */
void network_init(Network *network, const int width[LAYERS + 1], int batch, long seed);
void network_clear(Network *network);
void network_forward(const Network *network);

static inline size_t network_bias_offset(const Network *network, int layer)
{
    return network->offset[layer + 1] - (size_t)network->width[layer + 1];
}
