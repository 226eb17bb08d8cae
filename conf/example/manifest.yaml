format: 1
program: noisefloor 1.0
created: 2027-01-02T08:25:45+00:00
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
  threads: [1]
  executions: 7
  sessions: 3
  observations: 40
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
  - name: controlled
    description: The paper's gated condition. It pauses 50 ms before each attempt and defers above 80% load.
    gate:
      threshold: 80%
      window: 0.05s
      pause: true
      scope: others
      run_queue: 0%
      backoff: 0.05s
      longest_backoff: 5s
    warmup: 5
    session_delay: 2s
    pacing: 0.01s
    limits:
      failures: 3
      deferrals: 1000
      retry: 300s
      block: 21600s
      start: 30s
      short_blocks: 2
  scenarios:
  - name: torch-infer-32
    description: Inference through a 784-128-64-10 ReLU network at batch 32, in PyTorch.
    kernel: mlp-infer
    framework: pytorch
    batch: 32
    stdout: drain
