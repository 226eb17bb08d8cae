# A Slurm allocation. Copy this to noisefloor/contexts/cluster.yaml under your config folder.
description: One whole node of the cluster

# srun with your options. --exclusive is added unless you choose --exclusive=..., --oversubscribe or --overlap.
# The run then has all the node's CPUs, unless you give --cpus-per-task here, or cpu_count or cpus below.
launcher: srun --partition=compute --time=30

# Where noisefloor is installed on the nodes, if not on the PATH.
# program: /opt/noisefloor/bin/noisefloor
