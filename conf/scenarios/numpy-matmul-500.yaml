description: A 500 x 500 float64 matrix product in NumPy.
kernel: matmul
framework: numpy
size: 500
