description: The paper's five representative scenarios under its gated condition, in about ten minutes.
conditions: [controlled]
scenarios: [numpy-matmul-500, numpy-stream-100mb, torch-infer-32, tf-infer-32, tf-train-16]
threads: [1]
executions: 10
sessions: 3
observations: 40
seed: 42
