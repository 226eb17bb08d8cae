description: The paper's grid on the native eight, under both of its conditions. It takes hours.
conditions: [controlled, reference]
scenarios: [matmul-250, matmul-500, matmul-1000, stream-10mb, stream-100mb, mlp-infer-1, mlp-infer-32, mlp-train-16]
threads: [1, 2, 4]
executions: 15
sessions: 3
observations: 40
seed: 42
