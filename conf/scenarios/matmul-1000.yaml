description: A 1000 x 1000 float64 matrix product on OpenBLAS. It stresses the arithmetic units and caches.
kernel: matmul
size: 1000
smaller: matmul-500
