"""Rankings and the duet, on real programs, beside hyperfine."""

import math
import shlex
import statistics
import sys
import time

from bench_compare import TRIALS, called, hyperfine, ours, prose, show_share
from common import HYPERFINE, LOAD, idle_and_loaded, seconds, show, skipped

FEW = max(TRIALS // 20, 1)


def ranking(home):
    sweep = ["-L", "tool", "gzip,xz,zstd", "-P", "level", "1", "9", "{tool} -{level} -c text"]
    theirs = [HYPERFINE, *sweep[:3], "-L", "level", ",".join("123456789"), sweep[-1]]
    for size in (100000, 1000000):
        (home / "text").write_bytes(prose()[:size])
        if not HYPERFINE:
            return skipped("27 compressors", "hyperfine")
        started = time.perf_counter()
        ranks = {row["rank"] for row in home.json("compare", *sweep)["ranking"]}
        mine, its = time.perf_counter() - started, seconds(home, theirs)
        note = f"{mine:.0f} s and {its:.0f} s; {len(ranks)} ranks"
        show(f"27 compressors on {size // 1000} kB, against hyperfine", mine / its, "x", most=0.5, note=note)
    identical_ranks(home)


def identical_ranks(home):
    results = []
    for seed in range(2 * FEW):
        started = time.perf_counter()
        report = home.json(f"compare --seed {seed}", *[f"{LOAD} spin 6000000"] * 8)
        results.append({"ranks": {row["rank"] for row in report["ranking"]}, "seconds": time.perf_counter() - started})
    show_share("eight identical commands share one rank", results, lambda result: result["ranks"] == {1}, least=95)


COUNTING = """\
import sys
from collections import Counter
words = open('text').read(400000).split()[:30000]
for first in range(0, int(float(sys.argv[1]) * 8000000), 1000):
    Counter(words[first % 29000 : first % 29000 + 1000])
"""


def real_programs(home):
    """For each, a function from an amount of work, near 1, to a command that takes about 0.3 s."""
    text = prose()
    (home / "text").write_bytes(text)
    home.write("count.py", COUNTING)

    def xz(work):
        (home / f"text-{work}").write_bytes(text[: int(work * 900000)])
        return f"xz -T1 -c text-{work}"

    def compiler(work):
        body = "{ int s = 0; for (int i = 0; i < n; i++) s += v[i] * %d + (v[i] >> 3); return s; }"
        functions = (f"int f{i}(const int *v, int n) {body % i}\n" for i in range(round(work * 100)))
        return f"g++ -O2 -S -o /dev/null {home.write(f'code-{work}.cc', ''.join(functions))}"

    return {"Python": lambda work: f"{sys.executable} count.py {work}", "xz": xz, "g++": compiler}


def work_for(home, command, change):
    """The amount of work that takes CHANGE longer than 1 does. Starting the program costs the same for any."""
    half, whole = (min(seconds(home, shlex.split(command(work))) for _ in range(8)) for work in (0.5, 1))
    return round(1 + change * whole / (2 * (whole - half)), 4)


def block_sd(home, condition, column):
    """Of ln(B/A), in the record that was made last."""
    rounds = {}
    for row in home.rows("r"):
        if row["condition"] == condition and row["status"] == "accepted":
            rounds.setdefault(row["round"], {})[row["scenario"][0]] = float(row[column])
    return statistics.stdev(math.log(pair["B"] / pair["A"]) for pair in rounds.values() if len(pair) == 2)


def identical_duets(home, command):
    return [ours(home, command, command, "--duet") for _ in range(math.ceil(10 * FEW / 6))]


def duet(home):
    identical = []
    for _ in idle_and_loaded():
        for name, command in real_programs(home).items():
            a, b = command(1), command(work_for(home, command, 0.01))
            ordinary = ours(home, a, b, "--margin=0.5%")
            apart = block_sd(home, "paired", "wall_ns")
            results, together = [], []
            for _ in range(FEW):
                results.append(ours(home, a, b, "--duet", "--margin=0.5%", "--max-time=30"))
                together += [block_sd(home, "duet", "cpu_ns")] if results[-1]["duet"] else []
            truth = statistics.median(result["estimate"] for result in results) - 1
            sd = statistics.median(together or [math.nan])
            note = f"{sd:.2%} and {apart:.2%}, in {ordinary['baseline_median'] / 1e9:.2f} s"
            show(f"{name}: the SD of a block, against ordinary blocks", sd / apart, "x", most=1 / 3, note=note)
            show_share(f"  a true {truth:.1%}, found", results, called("slower"), least=90)
            show_share("  by ordinary blocks", [ordinary], called("slower"))
            if HYPERFINE:
                show_share("  by hyperfine", [hyperfine(home, a, b) for _ in range(3)], called("slower"))
            identical += identical_duets(home, a)
    show_share("identical programs, called different", identical, called("faster", "slower"), most=2)


def bias(home):
    """The duet's estimate beside a long ordinary run's, and what it must not judge."""
    programs = real_programs(home)
    pairs = {f"{name}, 7% more work": (command(1), command(1.07)) for name, command in programs.items()}
    pairs["a larger working set"] = f"{LOAD} walk 400 40000000", f"{LOAD} walk 500 40000000"
    for what, (a, b) in pairs.items():
        truth = ours(home, a, b, "--precision=0.001%", "--max-time=120")
        result = ours(home, a, b, "--duet", "--precision=0.001%", "--max-time=20")
        error = abs(math.log(result["estimate"]) / math.log(truth["estimate"]) - 1)
        inside = truth["low"] <= result["estimate"] <= truth["high"]
        note = f"{result['estimate'] - 1:+.1%} and {truth['estimate'] - 1:+.1%}"
        note += f" ({truth['low'] - 1:+.1%} to {truth['high'] - 1:+.1%})"
        show(
            f"{what}: the duet is off by",
            100 * error,
            "%",
            most=None if inside else 20,
            note=note + ("" if result["duet"] else "; it fell back"),
        )
    threads = "xz -T2 -1 --block-size=500000 -c text"
    unfit = {
        "gzip against xz": ("gzip -c text-1", programs["xz"](1)),
        "one that sleeps": [f"{LOAD} doze 50"] * 2,
        "two threads": [threads] * 2,
    }
    for what, (a, b) in unfit.items():
        results = [ours(home, a, b, "--duet", "--runs=9") for _ in range(3)]
        show_share(f"{what}: it falls back", results, lambda result: not result["duet"], least=100)
