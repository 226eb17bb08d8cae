"""Verdicts on real processes, beside hyperfine and pyperf, idle and under bursty load.

BENCH_TRIALS is the number of trials of ours (200). The peers take seconds for each, so they get a twentieth of that.
"""

import contextlib
import json
import math
import os
import random
import shlex
import shutil
import statistics
import time

from common import HYPERFINE, LOAD, PYPERF, background, cpus, output_of, show, skipped

TRIALS = int(os.environ.get("BENCH_TRIALS", 200))


def ours(home, a, b, *more):
    shutil.rmtree(home / "r", ignore_errors=True)
    started = time.perf_counter()
    (result,) = home.json(f"compare -o r --seed {random.randrange(1 << 30)}", a, b, *more)["comparisons"]
    return {**result, "seconds": time.perf_counter() - started}


def hyperfine(home, a, b):
    """hyperfine names a winner every time, so it is taken to have found one when Welch's test agrees."""
    started = time.perf_counter()
    output_of(HYPERFINE, "--export-json", "h.json", a, b, cwd=home.path)
    seconds = time.perf_counter() - started
    first, second = json.loads((home / "h.json").read_text())["results"]
    score = (second["mean"] - first["mean"]) / math.sqrt(
        sum(r["stddev"] ** 2 / len(r["times"]) for r in (first, second))
    )
    return {"verdict": "slower" if score > 1.96 else "faster" if score < -1.96 else "unresolved", "seconds": seconds}


def pyperf(home, a, b):
    started = time.perf_counter()
    for name, command in (("a.json", a), ("b.json", b)):
        (home / name).unlink(missing_ok=True)
        output_of(PYPERF, "command", "--quiet", "-o", name, "--", *shlex.split(command), cwd=home.path)
    text = output_of(PYPERF, "compare_to", "a.json", "b.json", cwd=home.path)
    return {
        "verdict": next((word for word in ("slower", "faster") if word in text), "unresolved"),
        "seconds": time.perf_counter() - started,
    }


def percent(results, condition):
    return 100 * sum(map(condition, results)) / len(results)


def median_seconds(results):
    return statistics.median(result["seconds"] for result in results)


def is_different(result):
    return result["verdict"] in ("faster", "slower")


def is_slower(result):
    return result["verdict"] == "slower"


def contest(home, a, b, trials):
    same, differing = ([ours(home, a, other) for _ in range(trials)] for other in (a, b))
    truth = ours(home, a, b, "--precision=0.001%", "--max-time=15")["estimate"]
    equivalent = percent(same, lambda r: r["verdict"] == "equivalent")
    note = f"{trials} trials, {median_seconds(same):.2f} s; {equivalent:.3g}% equivalent"
    show("identical, called different", percent(same, is_different), "%", most=2, note=note)
    show(
        f"a true {truth - 1:.1%}, called slower",
        percent(differing, is_slower),
        "%",
        least=95,
        note=f"{median_seconds(differing):.2f} s",
    )
    show("  its interval covers the truth", percent(differing, lambda r: r["low"] <= truth <= r["high"]), "%", least=95)
    for peer, program, count in ((hyperfine, HYPERFINE, max(trials // 20, 2)), (pyperf, PYPERF, max(trials // 50, 1))):
        if not program:
            skipped(peer.__name__, peer.__name__)
            continue
        their_same, theirs = ([peer(home, a, other) for _ in range(count)] for other in (a, b))
        show(
            f"{peer.__name__}: identical, called different",
            percent(their_same, is_different),
            "%",
            note=f"{count} trials",
        )
        show(
            "  the true difference, called slower",
            percent(theirs, is_slower),
            "%",
            note=f"{median_seconds(theirs):.1f} s",
        )
        show("  our time against its", median_seconds(differing) / median_seconds(theirs), "x", most=0.1)


def idle_and_loaded(home, a, b, trials):
    for name, load in (
        ("idle", contextlib.nullcontext()),
        ("bursty load", background([LOAD, "burst", 1, 10**5], cpus())),
    ):
        print(f" {name}", flush=True)
        with load:
            contest(home, a, b, trials)


def spin(home):
    idle_and_loaded(home, f"{LOAD} spin 8000000", f"{LOAD} spin 8160000", TRIALS)


def programs(home):
    """gzip and sha256sum, each on a file and on one that is a little longer."""
    chance = random.Random(1)
    words = ["".join(chance.choices("etaoinshrdlu", k=chance.randint(2, 9))) for _ in range(3000)]
    text = " ".join(chance.choices(words, k=10**6)).encode()
    for program, size in (("gzip -c", 180000), ("sha256sum", 3000000)):
        (home / "a").write_bytes(text[:size])
        (home / "b").write_bytes(text[: int(size * 1.025)])
        print(f" {program}", flush=True)
        idle_and_loaded(home, f"{program} a", f"{program} b", TRIALS)
