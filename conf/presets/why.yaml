description: What can this machine resolve, why is it noisy, and what helps? It takes 30 s.
conditions: [ungated]
scenarios: [matmul-500]
# With a time limit, the one scenario takes turns with itself and with each remedy until the time is up.
time_limit: 30s
budget: 5s
shrink: true
