description: Inference through a 784-128-64-10 ReLU network at batch 1, in float32 on OpenBLAS.
kernel: mlp-infer
batch: 1
