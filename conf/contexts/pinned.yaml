description: This machine, confined to one CPU of its fastest kind, so that the work never moves between cores.
cpu_count: 1
