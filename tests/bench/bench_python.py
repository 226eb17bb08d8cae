"""A 60 ns Python function through `run` and `compare`, beside timeit, idle and under bursty load.

BENCH_TRIALS is the number of trials (200). Both tools time batches of about 1 ms, in new processes.
Each is summed up by its median batch, and by its best, which timeit prints and a busy host moves less.
"""

import itertools
import random
import shutil
import statistics
import sys

from bench_compare import TRIALS
from common import idle_and_loaded, output_of, show

MODEL = "ITEMS = (0,)\n\n\ndef run():\n    return sum(ITEMS)\n"
TIMEIT = """\
import timeit, tiny
print(*(seconds / 20000 * 1e9 for seconds in timeit.repeat(tiny.run, number=20000, repeat=15)))
"""
PYTHON = f"--interpreter {sys.executable}"
GRID = "--condition fast --executions 3 --sessions 1 --observations 15"
TOLERANCE = 0.15


def by_timeit(home):
    return list(map(float, output_of(sys.executable, "-c", TIMEIT, cwd=home.path).split()))


def recorded(home, line):
    """The wall and CPU times that a command records."""
    shutil.rmtree(home / "r", ignore_errors=True)
    home.run(f"{line} {PYTHON} -o r --seed {random.randrange(1 << 30)}", status=None)
    rows = [row for row in home.rows("r") if row["status"] == "accepted"]
    assert rows, f"nothing was measured by: {line}"
    return {clock: [float(row[f"{clock}_ns"]) for row in rows] for clock in ("wall", "cpu")}


def trial(home):
    """timeit runs before, between and after ours, so that drift falls on both. No gate waits out the load."""
    references = by_timeit(home)
    times = {"run": recorded(home, f"run --python tiny.py {GRID}")}
    references += by_timeit(home)
    times["compare"] = recorded(home, "compare --python tiny.py --env SIDE=a --env SIDE=b --max-time 1s")
    references += by_timeit(home)
    return references, times


def show_errors(what, errors):
    typical = statistics.median(errors)
    within = 100 * sum(abs(error) <= TOLERANCE for error in errors) / len(errors)
    note = f"{typical:+.1%}; {within:.3g}% of trials are within {TOLERANCE:.0%}"
    show(f"  {what}: away from timeit", 100 * abs(typical), "%", most=100 * TOLERANCE, note=note)


def contest(home):
    trials = [trial(home) for _ in range(TRIALS)]
    for name, reduce in (("median", statistics.median), ("best", min)):
        typical = statistics.median(reduce(references) for references, _ in trials)
        show(f"timeit's {name} batch", typical, "ns", note=f"{TRIALS} trials")
        for command, clock in itertools.product(("run", "compare"), ("wall", "cpu")):
            errors = [reduce(times[command][clock]) / reduce(references) - 1 for references, times in trials]
            show_errors(f"{command}, {clock} time", errors)


def short_function(home):
    home.write("tiny.py", MODEL)
    for _ in idle_and_loaded():
        contest(home)
