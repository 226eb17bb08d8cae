description: This machine, confined to one CPU, so that the work never moves between cores.
cpu_count: 1
