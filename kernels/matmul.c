#include "matmul.h"

#include <cblas.h>
#include <stdlib.h>

#include "kernel.h"

static void *create(const KernelSettings *settings)
{
    size_t count = (size_t)settings->size * settings->size;
    Matmul *matmul = kernel_allocate(1, sizeof *matmul);
    srand48(settings->seed);
    matmul->size = settings->size;
    matmul->left = kernel_random_doubles(count, 1);
    matmul->right = kernel_random_doubles(count, 1);
    matmul->product = kernel_allocate(count, sizeof(double));
    return matmul;
}

static void run(void *state)
{
    const Matmul *matmul = state;
    int n = matmul->size;
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, matmul->left, n, matmul->right, n, 0,
                matmul->product, n);
}

static void summarise(const void *state, FILE *reply)
{
    const Matmul *matmul = state;
    fprintf(reply, "\tout.shape=%dx%d\tout.sum=%.17g", matmul->size, matmul->size,
            kernel_sample_doubles(matmul->product, (size_t)matmul->size * matmul->size));
}

static void destroy(void *state)
{
    Matmul *matmul = state;
    free(matmul->left);
    free(matmul->right);
    free(matmul->product);
    free(matmul);
}

const Kernel matmul_kernel = {"matmul", create, NULL, run, summarise, destroy};
