description: The paper's ungated condition. It pauses 50 ms and records the load, but never defers or drops a warm-up.
gate: {threshold: none, window: 50ms, pause: true}
