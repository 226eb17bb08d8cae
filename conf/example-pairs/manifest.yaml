format: 2
program: noisefloor 1.0
created: 2027-01-04T15:13:36+00:00
machine:
  cpu: AMD EPYC (family 26, model 2)
  architecture: x86_64
  usable_cpus: 2
  cpu_quota: none
  memory: 23.5 GiB
  kernel: Linux 7.3.0-fc-v793
  governor: unknown
  hypervisor: yes
  clock_resolution_ns: 1
plan:
  folder: /
  executions: 1
  sessions: 1
  observations: 15
  runs: 40
  seed: 42
  budget: 30s
  contexts:
  - name: busy
    description: This machine under seeded bursts of synthetic load, heavy enough to trip the gate. Use it to watch deferrals.
    program: noisefloor
    heartbeat: 20s
    load:
      busy: 0.7s
      quiet: 2s
  conditions:
  - name: paired
    description: What comparisons use. Back to back, with the load recorded but no gate, as pairing does its job.
    gate:
      threshold: 0%
      window: 0.2s
      pause: false
      scope: others
      run_queue: 0%
      backoff: 0.05s
      longest_backoff: 5s
    warmup: 5
    session_delay: 0s
    pacing: 0s
    limits:
      failures: 3
      deferrals: 1000
      retry: 300s
      block: 21600s
      start: 30s
      short_blocks: 2
  scenarios:
  - name: 'A: torch_infer.py'
    python: torch_infer.py
    stdout: drain
    threads: 1
    label: A
  - name: 'B: torch_infer.py'
    python: torch_infer.py
    stdout: drain
    threads: 1
    label: B
  groups:
  - variants:
    - 'A: torch_infer.py'
    - 'B: torch_infer.py'
  compare:
    design: sequential
    metric: wall
    alpha: 5%
    margin: 1%
    margin_time: ~
    precision: ~
    require: nothing
    least_blocks: 24
    proof_blocks: 60
    least_time: 5s
    early_share: 20%
    total_share: 20%
    stall: 4
    hang: 100
    budget: 30s
    max_time: ~
    block_time: ~
    rule: median-10
    inputs: ~
    same_output: false
    duet: false
    blocks: 24
    most_dropped: 2
    orders: ~
