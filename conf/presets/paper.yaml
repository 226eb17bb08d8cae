description: The paper's whole grid on NumPy, PyTorch and TensorFlow, under both of its conditions. It takes hours.
conditions: [controlled, reference]
scenarios: [numpy-matmul-250, numpy-matmul-500, numpy-matmul-1000, numpy-stream-10mb, numpy-stream-100mb,
            torch-infer-32, tf-infer-32, tf-train-16]
threads: [1, 2, 4]
executions: 15
sessions: 3
observations: 40
seed: 42
