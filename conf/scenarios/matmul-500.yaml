description: A 500 x 500 float64 matrix product on OpenBLAS. It stresses the arithmetic units and caches.
kernel: matmul
size: 500
smaller: matmul-250
