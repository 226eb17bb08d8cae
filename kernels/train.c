/* One Adam step of a 32-64-32-1 network on the mean squared error. */
#include "train.h"

#include <cblas.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "kernel.h"

static const float LEARNING_RATE = 1e-3F;
static const float FIRST_DECAY = 0.9F;
static const float SECOND_DECAY = 0.999F;
static const float EPSILON = 1e-8F;

static void *create(const KernelSettings *settings)
{
    Training *training = kernel_allocate(1, sizeof *training);
    Network *network = &training->network;
    network_init(network, (const int[]){32, 64, 32, 1}, settings->batch, settings->seed);
    size_t count = network->offset[LAYERS];
    training->target = kernel_random_floats(settings->batch, 1);
    for (int layer = 1; layer <= LAYERS; layer++)
        training->delta[layer] = kernel_allocate((size_t)settings->batch * network->width[layer], sizeof(float));
    training->initial = memcpy(kernel_allocate(count, sizeof(float)), network->parameters, count * sizeof(float));
    training->gradient = kernel_allocate(count, sizeof(float));
    training->first_moment = kernel_allocate(count, sizeof(float));
    training->second_moment = kernel_allocate(count, sizeof(float));
    return training;
}

/* Every step starts from the same state, so that its output repeats. */
static void reset(void *state)
{
    Training *training = state;
    size_t bytes = training->network.offset[LAYERS] * sizeof(float);
    memcpy(training->network.parameters, training->initial, bytes);
    memset(training->first_moment, 0, bytes);
    memset(training->second_moment, 0, bytes);
    training->steps = 0;
}

static void backward(Training *training, int layer)
{
    const Network *network = &training->network;
    int batch = network->batch;
    int inputs = network->width[layer];
    int outputs = network->width[layer + 1];
    const float *in = network->activation[layer];
    const float *restrict delta = training->delta[layer + 1];
    cblas_sgemm(CblasRowMajor, CblasTrans, CblasNoTrans, inputs, outputs, batch, 1, in, inputs, delta, outputs, 0,
                training->gradient + network->offset[layer], outputs);
    float *restrict bias_gradient = training->gradient + network_bias_offset(network, layer);
    memset(bias_gradient, 0, outputs * sizeof(float));
    for (int row = 0; row < batch; row++)
        for (int i = 0; i < outputs; i++)
            bias_gradient[i] += delta[(size_t)row * outputs + i];
    if (layer == 0)
        return;
    float *earlier = training->delta[layer];
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, batch, inputs, outputs, 1, delta, outputs,
                network->parameters + network->offset[layer], outputs, 0, earlier, inputs);
    for (size_t i = 0; i < (size_t)batch * inputs; i++)
        earlier[i] = in[i] > 0 ? earlier[i] : 0;
}

void training_differentiate(Training *training)
{
    const Network *network = &training->network;
    network_forward(network);
    training->loss = 0;
    for (int row = 0; row < network->batch; row++) {
        float miss = network->activation[LAYERS][row] - training->target[row];
        training->loss += (double)miss * miss / network->batch;
        training->delta[LAYERS][row] = 2 * miss / (float)network->batch;
    }
    for (int layer = LAYERS - 1; layer >= 0; layer--)
        backward(training, layer);
}

static void adam(float *restrict parameters, const float *restrict gradient, float *restrict first,
                 float *restrict second, size_t count, int step)
{
    float first_scale = LEARNING_RATE / (1 - powf(FIRST_DECAY, (float)step));
    float second_scale = 1 / (1 - powf(SECOND_DECAY, (float)step));
    for (size_t i = 0; i < count; i++) {
        first[i] = FIRST_DECAY * first[i] + (1 - FIRST_DECAY) * gradient[i];
        second[i] = SECOND_DECAY * second[i] + (1 - SECOND_DECAY) * gradient[i] * gradient[i];
        parameters[i] -= first[i] * first_scale / (sqrtf(second[i] * second_scale) + EPSILON);
    }
}

static void run(void *state)
{
    Training *training = state;
    training_differentiate(training);
    adam(training->network.parameters, training->gradient, training->first_moment, training->second_moment,
         training->network.offset[LAYERS], ++training->steps);
}

static void summarise(const void *state, FILE *reply)
{
    const Training *training = state;
    fprintf(reply, "\tout.loss=%.17g\tout.weights=%.17g", training->loss,
            kernel_sample_floats(training->network.parameters, training->network.offset[LAYERS]));
}

static void destroy(void *state)
{
    Training *training = state;
    network_clear(&training->network);
    for (int layer = 1; layer <= LAYERS; layer++)
        free(training->delta[layer]);
    free(training->target);
    free(training->initial);
    free(training->gradient);
    free(training->first_moment);
    free(training->second_moment);
    free(training);
}

const Kernel train_kernel = {"mlp-train", create, reset, run, summarise, destroy};
