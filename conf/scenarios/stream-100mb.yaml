description: A copy of a 100 MB array. It stresses memory bandwidth.
kernel: stream
size: 100
smaller: stream-10mb
