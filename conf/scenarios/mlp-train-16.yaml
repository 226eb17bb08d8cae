description: One Adam training step of a 32-64-32-1 network at batch 16, in float32 on OpenBLAS.
kernel: mlp-train
batch: 16
