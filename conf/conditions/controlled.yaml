description: The paper's gated condition. It pauses 50 ms before each attempt and defers above 80% load.
gate: {threshold: 80%, window: 50ms, pause: true}
warmup: 5
session_delay: 2s
pacing: 10ms
