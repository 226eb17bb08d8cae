description: Back to back, so the core stays warm. It defers when other programs used over 60% of the last 200 ms.
gate: {threshold: 60%, window: 200ms, run_queue: 10%}
warmup: 5
session_delay: 200ms
limits: {retry: 10s}
