"""The audit and its readers, as whole processes."""

import json
import os
import pathlib
import random
import sys

from common import output_of, peak_megabytes, race, seconds, show
from harness import FIXTURES

# BENCH_ESTIMATE names another script with the same two commands.
ESTIMATE = os.environ.get("BENCH_ESTIMATE", pathlib.Path(__file__).with_name("estimate.py"))
EXACT = "audit --table exceedance --skip 5 --rule single,mean-5,mean-10,median-5,median-10 --format csv"


def make_study(home, scale):
    output_of(sys.executable, ESTIMATE, "make", home / f"study-{scale}.csv", scale)
    return f"study-{scale}.csv"


def audit(home):
    times = []
    for scale in (1, 10):
        study = make_study(home, scale)
        commands = f"{EXACT} {study}", [sys.executable, ESTIMATE, "audit", study]
        ours, theirs = race(home, *commands)
        show(
            f"{259200 * scale:,} rows, against NumPy's estimate",
            theirs / ours,
            "x",
            least=4,
            note=f"{ours:.3f} s, {theirs:.3f} s",
        )
        memory, their_memory = (peak_megabytes(home, command) for command in commands)
        show(
            "  its memory",
            memory / their_memory,
            "x",
            most=0.25 if scale == 1 else None,
            note=f"{memory:.0f} MB, {their_memory:.0f} MB",
        )
        times.append(ours)
    show("ten times the rows, in time", times[1] / times[0], "x", most=12)


def tables(home):
    large = make_study(home, 1)
    names = "claims matrix exceedance dispersion coverage ordering screens phases covariates roles contrast gate"
    names += " energy blocks"
    lines = [f"audit --table {name}" for name in names.split()]
    lines += ["audit --pairing all --draws 5000", "audit --format html", "claim --difference 8%"]
    for line in lines:
        small, big = race(home, f"{line} {FIXTURES}/format-1", f"{line} {large}", rounds=3)
        show(f"{line}, 259,200 rows", big * 1e3, "ms", note=f"{small * 1e3:.0f} ms on a small record")
    for line in ("list", "run --dry-run --preset paper", f"compare --from {FIXTURES}/archives.csv"):
        show(line.split(" /")[0], race(home, line, rounds=3)[0] * 1e3, "ms")


def chunks(values, size):
    return [values[start : start + size] for start in range(0, len(values), size)]


GOOGLE_ROW = {"name": "a", "run_name": "a", "run_type": "iteration", "threads": 1, "iterations": 100, "time_unit": "s"}
FORMATS = {
    "CSV": lambda v: "name,block,time_s\n" + "".join(f"a,{i // 50},{x:.9f}\n" for i, x in enumerate(v)),
    "Go": lambda v: "goos: linux\n"
    + "".join(f"BenchmarkA{i // 1000}-8\t1000\t{x * 1e9:.1f} ns/op\n" for i, x in enumerate(v)),
    "hyperfine": lambda v: {"results": [{"command": "a", "times": v, "exit_codes": [0] * len(v)}]},
    "hyperfine 2": lambda v: {
        "results": [
            {
                "command": "a",
                "measurements": [{"time_wall_clock": {"value": x, "unit": "second"}, "exit_code": 0} for x in v],
            }
        ]
    },
    "Google Benchmark": lambda v: {"benchmarks": [{**GOOGLE_ROW, "real_time": x, "cpu_time": x} for x in v]},
    "pyperf": lambda v: {"metadata": {"name": "a"}, "benchmarks": [{"runs": [{"values": c} for c in chunks(v, 50)]}]},
    "JMH": lambda v: [{"benchmark": "a", "primaryMetric": {"scoreUnit": "s/op", "rawData": chunks(v, 50)}}],
    "pytest-benchmark": lambda v: {"benchmarks": [{"name": "a", "stats": {"data": v}}]},
    "criterion": lambda v: {"iters": [10.0] * len(v), "times": v},
}
LOADERS = {
    "CSV": "import csv, sys; [float(row[2]) for row in list(csv.reader(open(sys.argv[1])))[1:]]",
    "Go": "import sys; [float(line.split()[2]) for line in open(sys.argv[1]) if line.startswith('Benchmark')]",
}


def readers(home):
    values = [random.lognormvariate(-7, 0.1) for _ in range(10**6)]
    for name, write in FORMATS.items():
        for count in (100, 10**5, 10**6):
            content = write(values[:count])
            (home / str(count)).write_text(content if isinstance(content, str) else json.dumps(content))
        loader = LOADERS.get(name, "import json, sys; json.load(open(sys.argv[1]))")
        line = "audit --table gate --format csv"
        tenth, ours, python = race(
            home, f"{line} 100000", f"{line} 1000000", [sys.executable, "-c", loader, "1000000"], rounds=3
        )
        note = f"{ours:.2f} s; {ours / tenth:.1f}x a tenth; {seconds(home, f'{line} 100') * 1e3:.0f} ms for 100"
        show(
            f"{name}, a million samples, against Python's load",
            ours / python,
            "x",
            most=1,
            note=note,
        )
