description: A 1000 x 1000 float64 matrix product in NumPy.
kernel: matmul
framework: numpy
size: 1000
