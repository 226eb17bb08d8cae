"""The CPU time of the processes that a model starts, such as a pool's workers, living or ended."""

from __future__ import annotations

import os
import resource
import time
from contextlib import suppress
from pathlib import Path

TICK_NS = 10**9 // os.sysconf("SC_CLK_TCK")
KERNEL_LISTS_CHILDREN = os.path.exists("/proc/thread-self/children")
STATE, PARENT, REAPED_USER, REAPED_SYSTEM = 0, 1, 13, 14  # fields of /proc/PID/stat, counted from after the name


def _status(pid: int) -> list[bytes]:
    return Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()


def _children(pid: int) -> list[int]:
    children = []
    if KERNEL_LISTS_CHILDREN:
        for thread in os.listdir(f"/proc/{pid}/task"):
            with suppress(OSError):
                children += [int(child) for child in Path(f"/proc/{pid}/task/{thread}/children").read_bytes().split()]
        return children
    for other in map(int, filter(str.isdigit, os.listdir("/proc"))):
        with suppress(OSError, IndexError):
            if int(_status(other)[PARENT]) == pid:
                children.append(other)
    return children


def _cpu_clock(pid: int) -> int:
    """What clock_getcpuclockid(3) gives on Linux. Python does not offer it, and /proc counts only whole ticks."""
    return (~pid << 3) | 2


def _below(pid: int) -> int:
    total = 0
    for child in _children(pid):
        with suppress(OSError, IndexError):  # it has just ended
            status = _status(child)
            total += (int(status[REAPED_USER]) + int(status[REAPED_SYSTEM])) * TICK_NS
            total += time.clock_gettime_ns(_cpu_clock(child))
            total += _below(child)
    return total


def _reaped() -> int:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return round((usage.ru_utime + usage.ru_stime) * 1e9)


def _has_children() -> bool:
    try:
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except ChildProcessError:
        return False
    return True


def cpu_ns() -> int:
    """Their total so far."""
    if not _has_children():
        return _reaped()
    while True:
        reaped = _reaped()
        living = _below(os.getpid())
        if reaped == _reaped():  # or else another thread reaped a child meanwhile, which is in neither sum
            return reaped + living


def living_children() -> list[int]:
    living = []
    for child in _children(os.getpid()) if _has_children() else ():
        with suppress(OSError, IndexError):
            if _status(child)[STATE] != b"Z":
                living.append(child)
    return living
