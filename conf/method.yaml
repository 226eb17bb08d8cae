# The method's cut-offs and defaults; noisefloor-method(7) explains them.
# To change one, give its key in noisefloor/method.yaml under your config folder.

claims:
  cautious_rate: 25%
  strong_rate: 5%
  floor_rate: 5%
  least_blocks: 5
  strong_blocks: 20
  lasting_span: 10min # a record that spans less is short
  short_share: 33.3%  # of the threshold, at which a short record must pass too to be strong
  long_share: 50%     # the same for any other whose dates are known
  alpha: 5%
  power: 80%
  high_cv: 5%
  medium_cv: 15%
  least_screened: 10
  draws: 5000
  seed: 42
  rules: [mean-10, mean-5, mean-3, single]
  skips: [0, 5, 10, 20]
  thresholds: [5, 10, 20]

# Sizes for a plan that gives none, and how far a slow operation may cut them.
fit:
  executions: 7
  sessions: 3
  observations: 40
  least_executions: 2
  least_observations: 3
  stretch: 3          # times the budget that a run may take before it loses blocks
  variant_time: 500ms # of operations in each process of a comparison

why:
  blocks: 240         # that its time should hold; a slow operation gets fewer observations in each
  observations: 20
  command_observations: 4 # as its blocks cost nothing to start, and more of them show a remedy sooner
  least_rounds: 12    # for a remedy to be tried
  least_gain: 10%     # for one to be recommended, once its interval shows that it helps
  most_slowdown: 10%  # that it may cost

# The git revisions that are kept, built, in your cache folder.
builds:
  most_megabytes: 4000

# What a context, condition or preset has unless it says otherwise.
context:
  program: noisefloor
  heartbeat: 20s

condition:
  gate: {window: 50ms, backoff: 50ms, longest_backoff: 5s}
  limits: {failures: 3, deferrals: 1000, retry: 300s, block: 6h, start: 30s, short_blocks: 2}

preset:
  contexts: [local]
  conditions: [steady]
  seed: 42
  budget: 30s

compare:
  metric: wall
  alpha: 5%
  total_share: 20%    # of alpha, for the interval on the total time
  margin: 1%
  proof_blocks: 60    # rounds before equivalence or a proof; and before any stop, unless least_time has passed
  least_blocks: 24    # rounds before the budget ends; they are then enough for equivalence or a proof
  least_time: 5s
  early_share: 20%    # of alpha, at which a typical difference must show before least_time
  stall: 4            # times its variant's median, beyond which a run has stalled
  hang: 100           # the same for a run that --max-time cuts off, which is then a timeout
  budget: 30s
  rule: mean-10
  blocks: 24
  most_dropped: 2

energy:
  idle: 5s
  warmup: 1
  runs: 5
  least_time: 100ms
