"""The worker's side of the protocol: it times what the runner asks for, and nothing else."""

from __future__ import annotations

import gc
import os
import sys
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from time import perf_counter_ns, process_time_ns
from typing import TextIO

from .summary import summarise
from .workload import Workload

REQUESTS, REPLIES = 3, 4


def _clock_step() -> int:
    steps = (-(perf_counter_ns() - perf_counter_ns()) for _ in range(1000))
    return min((step for step in steps if step > 0), default=0)


def _collections() -> int:
    return sum(generation["collections"] for generation in gc.get_stats())


def _describe(error: BaseException) -> str:
    """The error, and the last place in the user's own code that it passed through."""
    libraries = (os.path.dirname(os.path.dirname(__file__)), sys.prefix, sys.base_prefix, "<")
    frames = [f for f in traceback.extract_tb(error.__traceback__) if not f.filename.startswith(libraries)]
    place = f"{frames[-1].filename}:{frames[-1].lineno}: " if frames else ""
    cure = f" in {sys.executable}; activate the environment that has it, or name its Python with --interpreter"
    return f"{place}{type(error).__name__}: {error}"[:500] + (cure if isinstance(error, ModuleNotFoundError) else "")


def _observe(workload: Workload, at_least_ns: int) -> dict[str, object]:
    run, state = workload.run, workload.state
    wall = cpu = repeats = 0
    collections, blocks = _collections(), sys.getallocatedblocks()
    while repeats == 0 or wall < at_least_ns:
        output = None  # so that freeing the last result is not timed
        if workload.reset:
            workload.reset(*state)
        cpu_start = process_time_ns()
        start = perf_counter_ns()
        output = run(*state)
        end = perf_counter_ns()
        cpu += process_time_ns() - cpu_start
        wall += end - start
        repeats += 1
    return {
        "wall_ns": wall,
        "cpu_ns": cpu,
        "repeats": repeats,
        "allocated_blocks": sys.getallocatedblocks() - blocks,
        "collections": _collections() - collections,
        **summarise("out.value", output),
    }


class Runner:
    def __init__(self, requests: TextIO, replies: TextIO) -> None:
        self._requests, self._replies = requests, replies

    def send(self, verb: str, fields: Mapping[str, object]) -> None:
        pairs = (f"{key}={value}".replace("\t", " ").replace("\n", " ") for key, value in fields.items())
        print(verb, *pairs, sep="\t", file=self._replies, flush=True)

    def serve(self, workload: Workload) -> None:
        self.send("ready", {"clock_step_ns": _clock_step(), **workload.describe()})
        for line in self._requests:
            request = dict(field.split("=", 1) for field in line.rstrip("\n").split("\t")[1:])
            try:
                fields = _observe(workload, int(request.get("at_least_ns", 0)))
                self.send("done", {**fields, **(workload.imports() if "imports" in request else {})})
            except Exception as error:
                self.send("failed", {"message": _describe(error)})


@contextmanager
def connect() -> Iterator[Runner]:
    for descriptor in (REQUESTS, REPLIES):
        os.set_inheritable(descriptor, False)
    with open(REQUESTS, encoding="utf-8") as requests, open(REPLIES, "w", encoding="utf-8", errors="replace") as out:
        runner = Runner(requests, out)
        try:
            yield runner
        except Exception as error:
            runner.send("failed", {"message": _describe(error)})
