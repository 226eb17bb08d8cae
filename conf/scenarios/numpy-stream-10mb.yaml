description: A copy of a 10 MB array in NumPy.
kernel: stream
framework: numpy
size: 10
