description: Inference through a 784-128-64-10 ReLU network at batch 32, in PyTorch.
kernel: mlp-infer
framework: pytorch
batch: 32
