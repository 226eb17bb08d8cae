#include <math.h>

#include "../../kernels/kernel.h"
#include "../../kernels/matmul.h"
#include "../../kernels/train.h"
#include "suites.h"

START_TEST(the_product_matches_a_plain_loop)
{
    enum { SIZE = 37 };
    Matmul *matmul = matmul_kernel.create(&(KernelSettings){SIZE, 0, 42});
    matmul_kernel.run(matmul);
    double worst = 0;
    for (int i = 0; i < SIZE * SIZE; i++) {
        double sum = 0;
        for (int k = 0; k < SIZE; k++)
            sum += matmul->left[i / SIZE * SIZE + k] * matmul->right[k * SIZE + i % SIZE];
        worst = fmax(worst, fabs(sum - matmul->product[i]));
    }
    ck_assert(worst < 1e-12 && matmul->product[0] != 0);
    matmul_kernel.destroy(matmul);
}
END_TEST

/* One row through the network in double precision, with the parameter at NUDGED moved by STEP. */
static void forward_plainly(const Network *network, int row, size_t nudged, double step, double *out)
{
    double in[784] = {0};
    for (int i = 0; i < network->width[0]; i++)
        in[i] = network->activation[0][row * network->width[0] + i];
    for (int layer = 0; layer < LAYERS; layer++) {
        int outputs = network->width[layer + 1];
        for (int j = 0; j < outputs; j++) {
            double sum = 0;
            for (int i = 0; i <= network->width[layer]; i++) {
                size_t at = network->offset[layer] + (size_t)i * outputs + j;
                sum += (network->parameters[at] + (at == nudged ? step : 0)) * (i < network->width[layer] ? in[i] : 1);
            }
            out[j] = layer + 1 < LAYERS ? fmax(sum, 0) : sum;
        }
        memcpy(in, out, outputs * sizeof *out);
    }
}

START_TEST(inference_matches_a_plain_loop)
{
    Network *network = infer_kernel.create(&(KernelSettings){0, _i ? 32 : 1, 42});
    infer_kernel.run(network);
    double expected[128];
    for (int row = 0; row < network->batch; row++) {
        forward_plainly(network, row, 0, 0, expected);
        for (int j = 0; j < 10; j++)
            ck_assert_double_eq_tol(network->activation[LAYERS][row * 10 + j], expected[j], 1e-5);
    }
    infer_kernel.destroy(network);
}
END_TEST

static double loss_with(const Training *training, size_t nudged, double step)
{
    double loss = 0;
    double out[64] = {0};
    for (int row = 0; row < training->network.batch; row++) {
        forward_plainly(&training->network, row, nudged, step, out);
        loss += pow(out[0] - training->target[row], 2) / training->network.batch;
    }
    return loss;
}

START_TEST(gradients_match_finite_differences)
{
    Training *training = train_kernel.create(&(KernelSettings){0, 16, 42});
    training_differentiate(training);
    ck_assert_double_eq_tol(training->loss, loss_with(training, 0, 0), 1e-6);
    int moving = 0;
    for (size_t at = training->network.offset[LAYERS] - 1; at < training->network.offset[LAYERS]; at -= 7) {
        ck_assert_double_eq_tol(training->gradient[at],
                                (loss_with(training, at, 1e-6) - loss_with(training, at, -1e-6)) / 2e-6, 1e-6);
        moving += fabsf(training->gradient[at]) > 1e-4F;
    }
    ck_assert_int_gt(moving, 300);
    train_kernel.destroy(training);
}
END_TEST

START_TEST(adam_steps_downhill_and_resets)
{
    Training *training = train_kernel.create(&(KernelSettings){0, 16, 42});
    train_kernel.run(training);
    double first_loss = training->loss;
    /* Adam's first step moves each parameter by the learning rate, against its gradient. */
    for (size_t at = 0; at < training->network.offset[LAYERS]; at += 13)
        if (fabsf(training->gradient[at]) > 1e-5F)
            ck_assert_double_eq_tol(training->initial[at] - training->network.parameters[at],
                                    copysign(1e-3, training->gradient[at]), 1e-5);
    for (int step = 0; step < 200; step++)
        train_kernel.run(training);
    ck_assert_double_lt(training->loss, first_loss / 10);
    train_kernel.reset(training);
    train_kernel.run(training);
    ck_assert_double_eq(training->loss, first_loss);
    train_kernel.destroy(training);
}
END_TEST

void add_kernel_tests(TCase *tests)
{
    tcase_add_test(tests, the_product_matches_a_plain_loop);
    tcase_add_loop_test(tests, inference_matches_a_plain_loop, 0, 2);
    tcase_add_test(tests, gradients_match_finite_differences);
    tcase_add_test(tests, adam_steps_downhill_and_resets);
}
