description: A copy of a 10 MB array. It stresses memory bandwidth.
kernel: stream
size: 10
