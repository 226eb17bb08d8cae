description: One Adam training step of a 32-64-32-1 network at batch 16, in TensorFlow.
kernel: mlp-train
framework: tensorflow
batch: 16
