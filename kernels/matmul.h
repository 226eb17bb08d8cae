#pragma once

/* The state of matmul_kernel: square, row-major matrices. */
typedef struct {
    int size;
    double *left, *right, *product;
} Matmul;
