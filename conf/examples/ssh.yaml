# Another machine over SSH. Copy this to noisefloor/contexts/board.yaml under your config folder.
description: The edge board

# Any ssh command line. It must log in without a question: use a key or an agent, and connect once by hand.
launcher: ssh board

# Where noisefloor is installed there, if not on the PATH of a non-interactive shell.
# program: ~/.local/bin/noisefloor

# These apply on the far side.
# cpus: [2, 3]
# python: ~/ml/bin/python
# env: {OMP_PROC_BIND: close}

# How long the link may be silent before both sides give up.
# heartbeat: 20s
