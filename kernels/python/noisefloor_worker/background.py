"""Work that a call starts and neither waits for nor returns, which no clock here would see."""

from __future__ import annotations

import threading
import time
from typing import Union

from . import descendants

WATCH_NS = 200_000_000
TIDYING_NS = 20_000_000  # a thread may need this long to end after it has handed over its result
MOST_GROWING_CALLS = 12  # a pool gains workers on its first few calls, and then keeps them

Running = set[Union[threading.Thread, int]]


def running() -> Running:
    return {*threading.enumerate(), *descendants.living_children()}


class Watch:
    """Fails a function whose threads or processes outlast it by more than it takes itself, or pile up."""

    def __init__(self) -> None:
        self._watched = False
        self._piled_up: list[Running] = []  # what each of the latest calls started, while any of it runs

    def _outlast(self, started: Running, wall_ns: int) -> bool:
        """Those that are still there at the end are taken for a pool's workers."""
        returned = time.perf_counter_ns()
        while time.perf_counter_ns() - returned < WATCH_NS:
            seen = time.perf_counter_ns()
            time.sleep(0.001)
            if not started & running():
                return seen - returned > wall_ns + TIDYING_NS
        return False

    def check(self, before: Running, wall_ns: int) -> None:
        """BEFORE is what was running when a call began that has just taken WALL_NS."""
        started = running() - before
        outlast = False
        if started and not self._watched:
            outlast = self._outlast(started, wall_ns)
            self._watched = not outlast
        self._piled_up = [*(older for older in self._piled_up if older & before), started] if started else []
        if outlast or len(self._piled_up) > MOST_GROWING_CALLS:
            raise RuntimeError(
                "run() returned while a thread or process that it had started was still at work, so its time would "
                "mean nothing; wait for it inside run()"
            )
