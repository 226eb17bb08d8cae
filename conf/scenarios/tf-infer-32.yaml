description: Inference through a 784-128-64-10 ReLU network at batch 32, in TensorFlow.
kernel: mlp-infer
framework: tensorflow
batch: 32
