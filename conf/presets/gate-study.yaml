description: The paper's five representative scenarios with no gate and with gates at 60, 80 and 95%. See audit --table gate.
conditions:
  gate-none: &controlled
    description: As controlled, but for the gate's threshold.
    gate: {threshold: none, window: 50ms, pause: true}
    warmup: 5
    session_delay: 2s
    pacing: 10ms
  gate-60: {<<: *controlled, gate: {threshold: 60%, window: 50ms, pause: true}}
  gate-80: {<<: *controlled, gate: {threshold: 80%, window: 50ms, pause: true}}
  gate-95: {<<: *controlled, gate: {threshold: 95%, window: 50ms, pause: true}}
scenarios: [numpy-matmul-500, numpy-stream-100mb, torch-infer-32, tf-infer-32, tf-train-16]
threads: [1]
executions: 2
sessions: 3
observations: 40
seed: 42
