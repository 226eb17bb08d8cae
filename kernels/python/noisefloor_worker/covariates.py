"""What the process did during an observation, beside taking time."""

from __future__ import annotations

import gc
import resource
import sys
from contextlib import suppress
from pathlib import Path


def _io_bytes() -> dict[str, int]:
    with suppress(OSError, KeyError):
        text = Path("/proc/self/io").read_text(encoding="ascii")
        counters = dict(line.split(": ") for line in text.splitlines())
        return {"io_bytes": int(counters["read_bytes"]) + int(counters["write_bytes"])}
    return {}


def _read(with_system: bool) -> dict[str, int]:
    counts = {}
    if with_system:
        usage = resource.getrusage(resource.RUSAGE_SELF)
        counts = _io_bytes()
        counts["page_faults"] = usage.ru_minflt + usage.ru_majflt
        counts["context_switches"] = usage.ru_nvcsw + usage.ru_nivcsw
    counts["collections"] = sum(generation["collections"] for generation in gc.get_stats())
    counts["allocated_blocks"] = sys.getallocatedblocks()
    return counts


def _sleeps() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_nvcsw


class Covariates:
    """Counts from its making on. WITH_SYSTEM adds those that the runner reads itself, but for a whole request."""

    def __init__(self, with_system: bool) -> None:
        self._with_system = with_system
        self._before = _read(with_system)
        self._earlier_sleeps = _sleeps()

    def per_call(self, calls: int) -> dict[str, object]:
        """Sleeps are not divided, as a single one matters."""
        sleeps = _sleeps() - self._earlier_sleeps
        after = _read(self._with_system)
        counts = {name: f"{(after[name] - before) / calls:.9g}" for name, before in self._before.items()}
        return {**counts, "sleeps": sleeps}
