#pragma once

#include "network.h"

/* The state of train_kernel. The arrays of parameters are laid out as the network's. */
typedef struct {
    Network network;
    float *target;
    float *delta[LAYERS + 1]; /* the loss's gradient at each layer's output */
    float *initial, *gradient, *first_moment, *second_moment;
    int steps;
    double loss;
} Training;

/* The mean squared error after a forward pass, and its gradient after a backward one. */
void training_differentiate(Training *training);
