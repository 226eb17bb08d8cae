"""Calls a workload, once or many times together, and times it until its work is done."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator
from types import CoroutineType
from typing import Any, cast

from . import background, clocks, descendants, event_loop, pending
from .clocks import Timing
from .workload import Workload

GLANCE_ITEMS = 1024  # of each level of a result, once a whole result has held nothing pending


def _wait_for_all(waits: list[tuple[Callable[[Any], Any], Any]]) -> list[Any]:
    return [wait(thing) for wait, thing in waits]


class Timer:
    """The calls that it times alone show how a batch must wait for results."""

    def __init__(self, workload: Workload) -> None:
        self._workload = workload
        self._finder = pending.Finder([*workload.state, *workload.variables])
        self._kinds: set[type | None] = set()  # of the pending outputs so far; None for a finished one
        self._background = background.Watch()
        self._nested = False  # whether anything pending was inside an output
        if inspect.iscoroutinefunction(workload.run):
            event_loop.lasting()  # so that making it does not pass for a slow first call

    @property
    def times_apart(self) -> bool:
        """Whether something untimed must happen between the calls of a batch."""
        return self._nested or len(self._kinds) > 1 or self._workload.reset is not None

    def _wait(self, output: Any, results: pending.Results) -> Timing:
        """The time of the search counts only where work went on during it."""
        most_items = GLANCE_ITEMS if self._kinds and not self._nested else None
        total = Timing()
        while True:
            search, found = clocks.time(self._finder.find, output, most_items)
            found = [thing for thing in found if id(thing) not in results]
            if not found:
                return total
            if any(map(pending.advances_alone, found)):
                total.add(search)
            if len(found) == 1 and inspect.iscoroutine(found[0]):
                waiting, result = event_loop.complete(clocks.time_awaiting(found[0]))
                output = [result]
            else:
                waiting, output = clocks.time(_wait_for_all, [(pending.waiter(type(thing)), thing) for thing in found])
            total.add(waiting)
            results.update(zip(map(id, found), zip(found, output)))

    def _reset(self) -> None:
        """An iterator that a reset returns is for `run` to consume."""
        result = self._workload.reset() if self._workload.reset else None
        for thing in self._finder.find(result, GLANCE_ITEMS):
            if not isinstance(thing, Iterator):
                pending.waiter(type(thing))(thing)

    def _call_alone(self, results: pending.Results) -> tuple[Timing, Any]:
        others = descendants.cpu_ns()
        timing, output = clocks.time(self._workload.run, *self._workload.state)
        timing.add(self._wait(output, results))
        timing.cpu += max(descendants.cpu_ns() - others, 0)
        timing.calls = 1
        self._kinds.add(type(output) if id(output) in results else None)
        if results.keys() - {id(output)}:
            self._nested = True
        return timing, output

    def once(self) -> tuple[Timing, Any]:
        """One call and its finished output, whose freeing is not timed."""
        results: pending.Results = {}
        self._reset()
        before = background.running()
        timing, output = self._call_alone(results)
        self._background.check(before, timing.wall)
        return clocks.less_readings(timing), pending.substitute(output, results) if results else output

    def _apart(self, count: int) -> Timing:
        total = Timing()
        for _ in range(count):
            self._reset()
            total.add(self._call_alone({})[0])
        return clocks.less_readings(total)

    def _together(self, count: int) -> tuple[Timing, Any]:
        run, state = self._workload.run, self._workload.state
        (kind,) = self._kinds
        if kind is None:
            return clocks.time(clocks.loop, run, state, count)
        if issubclass(kind, CoroutineType):
            awaiting = clocks.time_awaiting(clocks.loop_awaiting(run, state, count))
            return cast("tuple[Timing, Any]", event_loop.complete(awaiting))
        return clocks.time(clocks.loop_waiting, run, state, count, pending.waiter(kind))

    def batch(self, count: int) -> Timing:
        """COUNT calls. `once` must have come first."""
        if self.times_apart:
            return self._apart(count)
        others = descendants.cpu_ns()
        timing, output = self._together(count)
        timing.cpu += max(descendants.cpu_ns() - others, 0)
        timing.calls = count
        if self._kinds == {None} and self._finder.find(output, GLANCE_ITEMS):
            self._nested = True
            raise RuntimeError(
                "run() returned finished results at first and a lazy one later, which a batch cannot wait for; "
                "wait for it inside run()"
            )
        return timing
