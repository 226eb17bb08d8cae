"""Verdicts on real processes, beside hyperfine and pyperf, idle and under bursty load.

BENCH_TRIALS is the number of trials of ours (200). Real programs get a fifth of that, and the peers, which take
seconds for each, fewer still. The peers are given the same margin that we take.
"""

import json
import math
import os
import random
import shlex
import shutil
import statistics
import sys
import time

from common import HYPERFINE, LOAD, PYPERF, idle_and_loaded, medians, output_of, show, skipped

TRIALS = int(os.environ.get("BENCH_TRIALS", 200))
MARGIN = 0.01


def ours(home, a, b, *more):
    shutil.rmtree(home / "r", ignore_errors=True)
    started = time.perf_counter()
    (result,) = home.json(f"compare -o r --seed {random.randrange(1 << 30)}", a, b, *more)["comparisons"]
    return {**result, "seconds": time.perf_counter() - started}


def hyperfine(home, a, b):
    """hyperfine names a winner every time, so it is taken to have found one when Welch's test agrees
    and the means differ by more than the margin."""
    started = time.perf_counter()
    output_of(HYPERFINE, "--export-json", "h.json", a, b, cwd=home.path)
    seconds = time.perf_counter() - started
    first, second = json.loads((home / "h.json").read_text())["results"]
    score = (second["mean"] - first["mean"]) / math.sqrt(
        sum(r["stddev"] ** 2 / len(r["times"]) for r in (first, second))
    )
    change = second["mean"] / first["mean"] - 1
    if abs(score) < 1.96 or abs(change) <= MARGIN:
        return {"verdict": "unresolved", "seconds": seconds}
    return {"verdict": "slower" if change > 0 else "faster", "seconds": seconds}


def pyperf(home, a, b):
    started = time.perf_counter()
    for name, command in (("a.json", a), ("b.json", b)):
        (home / name).unlink(missing_ok=True)
        output_of(PYPERF, "command", "--quiet", "-o", name, "--", *shlex.split(command), cwd=home.path)
    text = output_of(PYPERF, "compare_to", f"--min-speed={100 * MARGIN}", "a.json", "b.json", cwd=home.path)
    return {
        "verdict": next((word for word in ("slower", "faster") if word in text), "unresolved"),
        "seconds": time.perf_counter() - started,
    }


def median_seconds(results):
    return statistics.median(result["seconds"] for result in results)


def show_share(what, results, condition, **target):
    count = sum(map(condition, results))
    note = f"{count} of {len(results)}, in {median_seconds(results):.2f} s"
    show(what, 100 * count / len(results), "%", note=note, **target)


def called(*verdicts):
    return lambda result: result["verdict"] in verdicts


def identical(home, command, trials):
    results = [ours(home, command, command) for _ in range(trials)]
    show_share("identical, called different", results, called("faster", "slower"), most=2)
    show_share("  called equivalent", results, called("equivalent"))


def contest(home, a, b, trials):
    identical(home, a, trials)
    differing = [ours(home, a, b) for _ in range(trials)]
    truth = ours(home, a, b, "--precision=0.001%", "--max-time=15")["estimate"]
    show_share(f"a true {truth - 1:.1%}, called slower", differing, called("slower"), least=95)
    show_share("  its interval covers the truth", differing, lambda r: r["low"] <= truth <= r["high"], least=95)
    peers = (hyperfine, HYPERFINE, trials // 10, 0.2), (pyperf, PYPERF, trials // 50, 0.1)
    for peer, program, count, target in peers:
        if not program:
            skipped(peer.__name__, peer.__name__)
            continue
        their_same, theirs = ([peer(home, a, other) for _ in range(max(count, 1))] for other in (a, b))
        show_share(f"{peer.__name__}: identical, called different", their_same, called("faster", "slower"))
        show_share("  the true difference, called slower", theirs, called("slower"))
        show("  our time against its", median_seconds(differing) / median_seconds(theirs), "x", most=target)


def spin_steps(home, seconds):
    """How many steps make a run of `spin` last so long here."""
    guess = 8000000
    home.run("run --condition fast --executions 5 --sessions 1 -o sizing", f"{LOAD} spin {guess}")
    (median_ns,) = medians(home, "sizing").values()
    return round(guess * seconds * 1e9 / median_ns)


def spin(home):
    steps = spin_steps(home, 0.008)
    print(f" {steps} steps take 8 ms", flush=True)
    for _ in idle_and_loaded():
        contest(home, f"{LOAD} spin {steps}", f"{LOAD} spin {round(1.02 * steps)}", TRIALS)


def stalls(home):
    """B is usually 30% faster, but ten times slower in one run of ten, and so 63% slower in total."""
    a, b = f"{LOAD} work 10", f"{LOAD} work 7 10 100"
    for _ in idle_and_loaded():
        capped = [ours(home, a, b, "--max-time=2") for _ in range(TRIALS)]
        show_share("capped at 2 s, called faster", capped, called("faster"), most=1)
        whole = [ours(home, a, b) for _ in range(max(TRIALS // 10, 1))]
        show_share("under the default budget, called slower", whole, called("slower"), least=90)


def prose():
    chance = random.Random(1)
    words = ["".join(chance.choices("etaoinshrdlu", k=chance.randint(2, 9))) for _ in range(3000)]
    return " ".join(chance.choices(words, k=10**6)).encode()


def same_programs(home):
    """gzip, and a Python script that counts words, each against itself."""
    (home / "text").write_bytes(prose()[:180000])
    home.write("count.py", "from collections import Counter\nprint(len(Counter(open('text').read().split())))\n")
    for name, command in (("gzip", "gzip -c text"), ("a Python script", f"{sys.executable} count.py")):
        print(f" {name}", flush=True)
        for _ in idle_and_loaded():
            identical(home, command, max(TRIALS // 5, 1))


def programs(home):
    """gzip and sha256sum, each on a file and on one that is a little longer."""
    text = prose()
    for program, size in (("gzip -c", 180000), ("sha256sum", 3000000)):
        (home / "a").write_bytes(text[:size])
        (home / "b").write_bytes(text[: int(size * 1.025)])
        print(f" {program}", flush=True)
        for _ in idle_and_loaded():
            contest(home, f"{program} a", f"{program} b", max(TRIALS // 5, 1))
