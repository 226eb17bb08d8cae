description: What can this machine resolve, why is it noisy, and what helps? It takes 30 s.
conditions: [ungated]
# Its one operation outlasts a turn on the CPU, as most programs do, so that it feels other programs.
scenarios: [matmul-1000]
# With a time limit, the one scenario takes turns with itself and with each remedy until the time is up.
time_limit: 30s
budget: 5s
shrink: true
