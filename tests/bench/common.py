import contextlib
import math
import os
import pathlib
import shlex
import shutil
import statistics
import subprocess
import time

from harness import FRAMEWORK_PYTHON, PROGRAM

LOAD = str(pathlib.Path(PROGRAM).with_name("bench-load"))
BARE = str(pathlib.Path(PROGRAM).with_name("bench-bare"))
PEER_PATH = f"{pathlib.Path(shutil.which(FRAMEWORK_PYTHON) or '.').parent}:{os.environ['PATH']}"
HYPERFINE, PYPERF = (shutil.which(name, path=PEER_PATH) for name in ("hyperfine", "pyperf"))
MISSES = []


def show(what, value, unit="", most=None, least=None, note=""):
    """Prints a result beside its target, if it has one."""
    target = f"<= {most:g}" if most is not None else f">= {least:g}" if least is not None else ""
    missed = (most is not None and value > most) or (least is not None and value < least)
    missed = missed or (target != "" and math.isnan(value))
    MISSES.extend([what.strip()] if missed else [])
    mark = "MISSED" if missed else "ok" if target else ""
    print(f"  {what:58} {value:9.3g} {unit:5} {target:8} {mark:6} {note}".rstrip(), flush=True)


def skipped(what, missing):
    print(f"  {what:58} skipped: needs {missing}", flush=True)


def output_of(*words, **options):
    return subprocess.run(list(map(str, words)), check=True, capture_output=True, text=True, **options).stdout


def words_of(command):
    """A string is noisefloor's arguments, and a list is another program's."""
    return [PROGRAM, *shlex.split(command)] if isinstance(command, str) else list(map(str, command))


def seconds(home, command):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    started = time.perf_counter()
    subprocess.run(words_of(command), cwd=home.path, env=home.env, check=True, **quiet)
    return time.perf_counter() - started


def race(home, *commands, rounds=7):
    """The median seconds of each command, run in turn so that drift falls on all alike."""
    runs = [[seconds(home, command) for command in commands] for _ in range(rounds)]
    return list(map(statistics.median, zip(*runs)))


def peak_megabytes(home, command):
    """Through noisefloor's own small worker, as a child of this Python would inherit its peak."""
    line = shlex.join(words_of(command))
    record = f"peak-{time.monotonic_ns()}"
    home.run(f"run --condition fast --executions 1 --sessions 1 --observations 1 -o {record}", line)
    return float(home.rows(record)[0]["peak_rss_kb"]) / 1024


def medians(home, record):
    return {row["scenario"]: row["median"] for row in home.table("dispersion", record)}


@contextlib.contextmanager
def background(words, copies):
    processes = [subprocess.Popen(list(map(str, words))) for _ in range(copies)]
    try:
        yield
    finally:
        for process in processes:
            process.kill()
            process.wait()


def cpus():
    return len(os.sched_getaffinity(0))


def idle_and_loaded():
    """Runs the body of its loop twice: on the machine as it is, and under bursty load."""
    print(" idle", flush=True)
    yield
    print(" bursty load", flush=True)
    with background([LOAD, "burst", 1, 10**5], cpus()):
        yield
