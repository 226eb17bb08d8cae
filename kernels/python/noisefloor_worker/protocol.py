"""The worker's side of the protocol: it times what the runner asks for, and nothing else."""

from __future__ import annotations

import os
import sys
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from time import perf_counter_ns
from typing import TextIO

from . import gpu
from .observer import Observer
from .workload import Model

REQUESTS, REPLIES = 3, 4


def _clock_step() -> int:
    steps = (-(perf_counter_ns() - perf_counter_ns()) for _ in range(1000))
    return min((step for step in steps if step > 0), default=0)


def _describe(error: BaseException) -> str:
    """The error, and the last place in the user's own code that it passed through."""
    libraries = (os.path.dirname(os.path.dirname(__file__)), sys.prefix, sys.base_prefix, "<")
    frames = [f for f in traceback.extract_tb(error.__traceback__) if not f.filename.startswith(libraries)]
    place = f"{frames[-1].filename}:{frames[-1].lineno}: " if frames else ""
    text = f"{place}{type(error).__name__}: {error}"[:350]
    if isinstance(error, ModuleNotFoundError):
        cure = "activate the environment that has it, or name its Python with --interpreter"
        if os.path.isdir(os.path.join("src", error.name or "?")):
            cure = "to import it from src, give --env PYTHONPATH=src"
        return f"{text} in {sys.executable}; {cure}"
    return text + gpu.explain_failure(error)


def _answer(request: Mapping[str, str], observer: Observer, model: Model) -> Mapping[str, object]:
    count = max(int(request["batch"]), 1) if "batch" in request else None
    if "look" not in request:
        return observer.observe(count, int(request.get("at_least_ns", 0)))
    fields = observer.look(one_call=count == 1)
    return {**fields, **model.imports(), **gpu.notes(model.file), "ignores_batch": int(model.ignores_batch())}


class Runner:
    def __init__(self, requests: TextIO, replies: TextIO) -> None:
        self._requests, self._replies = requests, replies

    def send(self, verb: str, fields: Mapping[str, object]) -> None:
        pairs = (f"{key}={value}".replace("\t", " ").replace("\n", " ") for key, value in fields.items())
        print(verb, *pairs, sep="\t", file=self._replies, flush=True)

    def requests(self) -> Iterator[dict[str, str]]:
        for line in self._requests:
            yield dict(field.split("=", 1) for field in line.rstrip("\n").split("\t")[1:])

    def serve(self, model: Model) -> None:
        observers: dict[str | None, Observer] = {}
        self.send("ready", {"clock_step_ns": _clock_step(), **model.describe(), **gpu.notes(model.file)})
        for request in self.requests():
            name = request.get("benchmark")
            try:
                if name not in observers:
                    observers[name] = Observer(model.workload(name))
                self.send("done", _answer(request, observers[name], model))
            except Exception as error:
                explanation = observers[name].explain_failure() if name in observers else ""
                self.send("failed", {"message": _describe(error) + explanation})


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
