description: Back to back, with the load recorded but no gate, so that all the noise shows.
gate: {threshold: none, window: 200ms}
warmup: 5
