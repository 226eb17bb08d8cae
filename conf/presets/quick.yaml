description: One scenario of each workload, in under half a minute. Start here.
contexts: [local]
conditions: [steady]
scenarios: [matmul-500, stream-100mb, mlp-infer-32, mlp-train-16]
threads: [1]
seed: 42
# With no sizes it has 21 blocks of 40. A slow machine gets smaller scenarios, then fewer observations.
budget: 5s
shrink: true
