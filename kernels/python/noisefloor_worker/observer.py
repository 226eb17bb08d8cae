"""Turns a request into calls: one if the function is slow, and a batch if it is short."""

from __future__ import annotations

import os
from collections import deque
from dataclasses import dataclass
from time import perf_counter_ns

from . import frameworks
from .clocks import Timing, loop_cost, reading_cost
from .covariates import Covariates
from .digest import digest
from .summary import summarise
from .timing import Timer
from .workload import Workload

SHORT_NS = 100_000
CHEAP_NS = 2_000_000  # a call, with its reset, that costs little to repeat
BATCH_NS = 1_000_000  # of timed work in a batch
BATCH_ELAPSED_NS = 4_000_000  # or of everything, resets too
OVERGROWN_NS = 50_000_000  # a batch this long is halved
WARMING_NS = 50_000_000
WARMING_CALLS = 4
CONFIRMATIONS = 3  # a batch that is long only once was interrupted
SUMMARISED_CALLS = min(int(os.environ.get("NOISEFLOOR_OBSERVATIONS", 0)) or 40, 40)
GROWTH, GROWN_BATCHES = 4, 5

Fields = dict[str, object]


@dataclass(frozen=True)
class Call:
    timing: Timing
    covariates: Fields
    summary: Fields
    freeing_ns: int
    elapsed_ns: int  # with its reset

    @property
    def is_cheap(self) -> bool:
        return self.elapsed_ns + self.freeing_ns < CHEAP_NS

    @property
    def is_short(self) -> bool:
        """A batch frees its results as it goes, so one that is costly to free is timed alone."""
        return self.is_cheap and self.timing.wall + self.freeing_ns < SHORT_NS


def _hash_whole(output: object) -> Fields:
    """A result that cannot be read is no reason to refuse a model."""
    try:
        return {"whole": digest(output)}
    except Exception as error:
        return {"note.whole": f"Only a sample of its output is hashed, as reading all of it raised {error!r:.200}."}


class Observer:
    """The Nth reply summarises the Nth call's output, so that hashes do not depend on how many calls a batch has."""

    def __init__(self, workload: Workload) -> None:
        self._timer = Timer(workload)
        self._count = None if workload.file else 1  # the paper's scenarios time single calls, as the paper did
        self._summaries: list[Fields] = []
        self._replies = 0
        self._warmed = self._batching = False
        self._whole: Fields = {}
        self._least_cpu = float("inf")  # of a call in any batch
        self._latest_cpu: deque[float] = deque(maxlen=GROWN_BATCHES)
        self._batch_note: str | None = None

    def _call(self, hash_whole: bool = False) -> Call:
        covariates = Covariates(with_system=False)
        started = perf_counter_ns()
        timing, output = self._timer.once()
        elapsed = perf_counter_ns() - started
        counts = covariates.per_call(1)
        summary = summarise("out.value", output)
        if len(self._summaries) < SUMMARISED_CALLS:
            self._summaries.append(summary)
        if len(self._summaries) == 1:
            frameworks.release_seed()
        if hash_whole:
            self._whole = _hash_whole(output)
        started = perf_counter_ns()
        del output
        freeing = perf_counter_ns() - started
        return Call(timing, counts, summary, freeing, elapsed)

    def _begin_batches(self) -> None:
        self._batching = True
        while len(self._summaries) < SUMMARISED_CALLS:
            self._call()

    def _fills_a_batch(self, count: int) -> int | None:
        """The least wall time of COUNT calls, if every try is long enough."""
        walls = []
        for _ in range(CONFIRMATIONS):
            started = perf_counter_ns()
            walls.append(self._timer.batch(count).wall)
            if walls[-1] < BATCH_NS and perf_counter_ns() - started < BATCH_ELAPSED_NS:
                return None
        return min(walls)

    def _calibrate(self) -> None:
        self._begin_batches()
        count = 2
        while (wall := self._fills_a_batch(count)) is None:
            count *= 2
        self._count = count if wall / count < SHORT_NS else 1

    def _consider_batches(self, call: Call) -> None:
        """A call after a pause runs cold, so the first cheap one is followed by a few more."""
        if self._count is not None:
            return
        short = call.is_short
        if call.is_cheap and not short and not self._warmed:
            self._warmed = True
            short = any(self._call().is_short for _ in range(WARMING_CALLS))
        if short:
            self._calibrate()

    def _notes(self, timing: Timing) -> Fields:
        if self._batch_note is None:
            cost = f"each time includes the loop's own {loop_cost():.0f} ns"
            if self._timer.times_apart:
                cost = f"each is timed apart, less the clock's own {reading_cost().wall} ns"
            self._batch_note = f"Its calls are short, so an observation is the mean of a batch of them; {cost}."
        notes: Fields = {"note.batch": self._batch_note}
        self._latest_cpu.append(timing.cpu / timing.calls)
        self._least_cpu = min(self._least_cpu, self._latest_cpu[-1])
        if min(self._latest_cpu) > GROWTH * self._least_cpu:
            notes["note.growth"] = (
                "Its calls grow slower as they are repeated, so its time depends on their count; "
                "restore its state in a reset()."
            )
        return notes

    def _reply(self, timing: Timing, fields: Fields, latest: Fields | None) -> Fields:
        """LATEST is the summary of the call that was timed, if it was timed alone."""
        if latest is None or self._replies < len(self._summaries):
            latest = self._summaries[self._replies % len(self._summaries)]
        self._replies += 1
        return {"wall_ns": timing.wall, "cpu_ns": timing.cpu, "repeats": timing.calls, **fields, **latest}

    def _answer_with_batches(self, count: int, at_least_ns: int, chosen: bool = False) -> Fields:
        self._begin_batches()
        covariates = Covariates(with_system=True)
        give_up = perf_counter_ns() + 2 * at_least_ns  # or resets could stretch it a hundredfold
        untimed = self._timer.batch(count // 4 + 1).calls if chosen else 0  # as it has waited for its turn, and is cold
        timing = self._timer.batch(count)
        if timing.cpu > OVERGROWN_NS and count == self._count:
            self._count = max(count // 2, 2)
        while timing.wall < at_least_ns and (perf_counter_ns() < give_up or not self._timer.times_apart):
            timing.add(self._timer.batch(count))
        return self._reply(timing, {**covariates.per_call(untimed + timing.calls), **self._notes(timing)}, None)

    def _answer_with_call(self, call: Call, at_least_ns: int) -> Fields:
        while call.timing.wall < at_least_ns:
            call.timing.add(self._timer.once()[0])
        return self._reply(call.timing, call.covariates, call.summary)

    def observe(self, count: int | None, at_least_ns: int) -> Fields:
        """COUNT is the runner's choice of a batch, if it has made one."""
        if count is None and self._count is None:
            call = self._call()
            self._consider_batches(call)
            if self._count in (None, 1):
                return self._answer_with_call(call, at_least_ns)
        chosen = count is not None
        count = count or self._count or 1
        if count == 1:
            return self._answer_with_call(self._call(), at_least_ns)
        return self._answer_with_batches(count, at_least_ns, chosen)

    def _warm_call(self, first: Call) -> Call:
        """The fastest of a few more calls. Slow ones are repeated only while they keep halving."""
        calls = [first, self._call()]
        while not calls[-1].is_short:
            spent = sum(call.elapsed_ns for call in calls[1:])
            halved = 2 * calls[-1].timing.wall < calls[-2].timing.wall
            if not halved and (spent > WARMING_NS or len(calls) > 2 * WARMING_CALLS):
                break
            calls.append(self._call())
        return min(calls[1:], key=lambda call: call.timing.wall)

    def look(self, one_call: bool) -> Fields:
        """The hash of the whole of the first output, the batch that suits warm calls, and their time."""
        first_look = not self._whole
        call = self._call(hash_whole=first_look)
        if one_call:
            return {**self._answer_with_call(call, 0), **self._whole, "batch": 1}
        if first_look:
            call = self._warm_call(call)
        self._consider_batches(call)
        count = self._count or 1
        fields = self._answer_with_batches(count, 0) if count > 1 else self._answer_with_call(call, 0)
        return {**fields, **self._whole, "batch": count}

    def explain_failure(self) -> str:
        """Why the function was called so often, if that may be what broke it."""
        if not self._batching:
            return ""
        return " (short calls are repeated in batches; if they use something up, restore it in a reset())"
