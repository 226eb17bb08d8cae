"""The timed regions and the loops inside them, and what they cost themselves."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from itertools import repeat
from time import perf_counter_ns, process_time_ns
from typing import Any

READINGS_MATTER_BELOW_NS = 50_000


@dataclass
class Timing:
    """Nanoseconds, summed over some timed regions."""

    wall: int = 0
    cpu: int = 0
    regions: int = 0
    calls: int = 0

    def add(self, other: Timing) -> None:
        self.wall += other.wall
        self.cpu += other.cpu
        self.regions += other.regions
        self.calls += other.calls


def time(function: Callable[..., Any], *arguments: Any) -> tuple[Timing, Any]:
    cpu_start = process_time_ns()
    start = perf_counter_ns()
    result = function(*arguments)
    end = perf_counter_ns()
    cpu_end = process_time_ns()
    return Timing(end - start, cpu_end - cpu_start, regions=1), result


async def time_awaiting(coroutine: Any) -> tuple[Timing, Any]:
    """Reads the clocks inside the event loop, which takes many microseconds to start and stop."""
    cpu_start = process_time_ns()
    start = perf_counter_ns()
    result = await coroutine
    wall = perf_counter_ns() - start
    return Timing(wall, process_time_ns() - cpu_start, regions=1), result


def loop(run: Callable[..., Any], state: tuple[Any, ...], count: int) -> Any:
    """Spells out each way to call, as `run(*state)` would add much to the shortest functions."""
    if state:
        (argument,) = state
        for _ in repeat(None, count - 1):
            run(argument)
    else:
        for _ in repeat(None, count - 1):
            run()
    return run(*state)


def loop_waiting(run: Callable[..., Any], state: tuple[Any, ...], count: int, wait: Callable[[Any], Any]) -> None:
    for _ in repeat(None, count):
        wait(run(*state))


async def loop_awaiting(run: Callable[..., Any], state: tuple[Any, ...], count: int) -> None:
    for _ in repeat(None, count):
        await (run(state[0]) if state else run())


def _empty_loop(count: int) -> None:
    for _ in repeat(None, count):
        pass


def loop_cost() -> float:
    """Nanoseconds that a batch's loop adds to each call."""
    count = 2000
    return min(time(_empty_loop, count)[0].wall for _ in range(5)) / count


def _nothing() -> None:
    pass


def reading_cost() -> Timing:
    """What reading the clocks adds to a region: an empty call timed alone, less its time in a loop."""
    count = 21
    alone = [time(_nothing)[0] for _ in range(count)]
    call = min(time(loop, _nothing, (), 50)[0].wall for _ in range(3)) // 50
    wall = sorted(timing.wall for timing in alone)[count // 2]
    cpu = sorted(timing.cpu for timing in alone)[count // 2]
    return Timing(max(wall - call, 0), max(cpu - call, 0))


def less_readings(timing: Timing) -> Timing:
    """At least 1 ns a call remains, as a time of 0 would be taken for a broken clock."""
    if timing.cpu > timing.regions * READINGS_MATTER_BELOW_NS:
        return timing
    cost = reading_cost()
    wall = max(timing.wall - timing.regions * cost.wall, timing.calls)
    cpu = max(timing.cpu - timing.regions * cost.cpu, timing.calls)
    return Timing(wall, cpu, timing.regions, timing.calls)
