description: A 250 x 250 float64 matrix product in NumPy.
kernel: matmul
framework: numpy
size: 250
