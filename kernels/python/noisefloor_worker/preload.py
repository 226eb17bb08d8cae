"""A process that has imported none of the user's code, from which each block's processes are forked at little cost."""

from __future__ import annotations

import atexit
import ctypes
import importlib
import os
import random
import signal
import sys
import threading
import time
from collections.abc import Mapping
from typing import NoReturn

from . import frameworks, protocol, workload

PR_SET_PDEATHSIG = 1
DESCRIPTORS = {"output": 1, "errors": 2, "requests": protocol.REQUESTS, "replies": protocol.REPLIES}


def _become_worker(request: Mapping[str, str], middle: int) -> None:
    while os.getppid() == middle:  # until the runner has adopted it
        time.sleep(0.0002)
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    for name, descriptor in DESCRIPTORS.items():
        opened = os.open(request[name], os.O_RDONLY if name == "requests" else os.O_WRONLY)
        os.dup2(opened, descriptor)
        os.close(opened)
    os.chdir(request["folder"])
    os.environ.update(PWD=request["folder"], NOISEFLOOR_SIZE=request["size"], NOISEFLOOR_BATCH=request["batch"])


def _fork(runner: protocol.Runner, request: Mapping[str, str]) -> bool:
    """Returns true in the new worker. The process in between ends at once, so that the runner adopts it."""
    if os.fork():
        os.wait()
        return False
    middle = os.getpid()
    if worker := os.fork():
        runner.send("done", {"pid": worker})
        os._exit(0)
    _become_worker(request, middle)
    return True


def _clutter() -> list[bytes]:
    """Forks would otherwise all lay out their memory alike, and one lucky alignment could decide a verdict."""
    draw = random.Random(os.urandom(8)).randrange
    return [bytes(draw(512)) for _ in range(draw(500))] + [bytes(draw(8192)) for _ in range(draw(20))]


def _end() -> NoReturn:
    """Taking a framework apart would copy every page of the fork, so then only the exit handlers run."""
    if not frameworks.loaded() or threading.active_count() > 1:
        sys.exit()
    atexit._run_exitfuncs()
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(0)


def serve(names: list[str]) -> None:
    with protocol.connect() as runner:
        workload.prepare_environment()
        for name in names:
            importlib.import_module(name)
        runner.send("ready", {"origin": workload.origin() if frameworks.can_fork() else ""})
        for request in runner.requests():
            if _fork(runner, request):
                _kept_until_the_end = _clutter()  # noqa: F841
                runner.serve(workload.load("file", request["file"]))
                _end()
