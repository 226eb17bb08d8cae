description: What comparisons use. Back to back, with the load recorded but no gate, as pairing does its job.
gate: {threshold: none, window: 200ms}
warmup: 5
