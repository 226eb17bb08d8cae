description: A 250 x 250 float64 matrix product on OpenBLAS. It stresses the arithmetic units and caches.
kernel: matmul
size: 250
