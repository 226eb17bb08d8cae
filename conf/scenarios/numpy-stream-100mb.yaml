description: A copy of a 100 MB array in NumPy.
kernel: stream
framework: numpy
size: 100
