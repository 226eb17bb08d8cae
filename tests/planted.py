"""Workloads whose noise has a known cause. The tests and the benchmarks of `why` share them."""

OFFSET = """\
import os
steps = int(3000 * (1 + os.urandom(1)[0] / 255))

def run():
    for _ in range(10 * steps):
        pass
"""

# It sleeps in whole ticks, and adds them to a counter of the simulated tree, as if the CPU had been withheld.
WITHHELD = """\
import os, time

def add(ticks):
    total = int(open("ticks").read()) + ticks
    open("ticks", "w").write(str(total))
    with open("counter", "w") as file:
        file.write({text})
    os.replace("counter", "root/{path}")

def run():
    for _ in range(50000):
        pass
    if os.urandom(1)[0] < 50:
        time.sleep(0.01)
        add(1)
"""
STAT = r'"".join(f"cpu{cpu} 0 0 0 0 0 0 0 {total} 0 0\n" for cpu in ("", min(os.sched_getaffinity(0))))'
COUNTERS = {
    "steal": ("proc/stat", STAT),
    "throttling": ("sys/fs/cgroup/cpu.stat", r'"throttled_usec %d\n" % (total * 10000)'),
}


def withhold(home, cause):
    """Makes a simulated tree, and returns a Python file that suffers CAUSE in it."""
    home.write("root/proc/meminfo", "MemTotal: 4000000 kB\nMemAvailable: 3000000 kB\n")
    home.write("root/proc/self/cgroup", "0::/\n")
    home.write("root/proc/stat", "cpu 0 0 0 0 0 0 0 0 0 0\ncpu0 0 0 0 0 0 0 0 0 0 0\n")
    home.write("root/sys/fs/cgroup/cpu.max", "150000 100000\n")
    home.write("root/sys/fs/cgroup/cpu.stat", "throttled_usec 0\n")
    home.write("ticks", "0")
    home.env["NOISEFLOOR_SYSROOT"] = str(home / "root")
    path, text = COUNTERS[cause]
    return home.write(f"{cause}.py", WITHHELD.format(path=path, text=text))
