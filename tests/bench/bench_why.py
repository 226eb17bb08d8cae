"""`why` against planted causes, what its watching costs, and whether its promises and the labels hold."""

import itertools
import os
import re
import shlex
import shutil
import statistics
import time

import numpy
import planted
from bench_compare import TRIALS, ours, prose
from common import LOAD, background, cpus, medians, show

WHY_TRIALS = max(TRIALS // 10, 1)
THRESHOLDS = "5,10,15,20,25,30,40,50,75,100"


def survey(home, *words):
    shutil.rmtree(home / "r", ignore_errors=True)
    return home.json("why -o r", *words)


def show_count(what, flags, **target):
    flags = list(flags)
    show(what, 100 * sum(flags) / max(len(flags), 1), "%", note=f"{sum(flags)} of {len(flags)}", **target)


def plant(home, what, cause, *words, program=None):
    results = [survey(home, *words) for _ in range(WHY_TRIALS)]
    firsts = [result["causes"][0] for result in results]
    found = (first["cause"] == cause and (not program or first["programs"][:1] == [program]) for first in firsts)
    show_count(f"{what}: it comes first", found, least=90)
    return results


def recommended(result):
    return [remedy["remedy"] for remedy in result["remedies"] if remedy["helps"]]


def rivals(home):
    rival = shutil.copy(LOAD, home / "encoder")
    with background([rival, "burst", 1, 10**5], cpus()):
        plant(home, "a busy program, by name", "waiting", program="encoder")
    busy = min(os.sched_getaffinity(0))
    # The kernel steers work away from a steady or an ordinary rival so well that it is no main cause of noise.
    with background(["nice", "-n", -20, "taskset", "-c", busy, rival, "pulse", 10], 1):
        results = plant(home, "one on a single CPU", "waiting", f"{LOAD} spin 8000000", program="encoder")
    pins = [[remedy for remedy in recommended(result) if "pinned" in remedy] for result in results]
    away = (bool(pin) and f"pinned to CPU {busy}" not in pin for pin in pins)
    show_count("  pinning away is recommended", away, least=90)


def causes(home):
    plant(home, "random sleeps", "sleeping", f"{LOAD} doze 5")
    results = plant(home, "an offset for each process", "processes", home.write("offset.py", planted.OFFSET))
    show_count("  no remedy is recommended", (not recommended(result) for result in results), least=95)
    for cause in planted.COUNTERS:
        plant(home, f"{cause}, in a simulated tree", cause, planted.withhold(home, cause))


def watching_shift(home):
    """A survey's plain blocks, against blocks of the same length in a run that does not look at other programs."""
    survey(home, "matmul-250", "--max-time=1")
    (plain,) = home.table("dispersion", "r --scenario matmul-250 --condition ungated")  # and not its duet
    watched = plain["median"]
    manifest = (home / "r/manifest.yaml").read_text()
    length, warmup = (
        max(map(int, re.findall(rf"^ +{key}: (\d+)", manifest, re.M))) for key in ("observations", "warmup")
    )
    shutil.rmtree(home / "r")
    home.run(
        f"run matmul-250 --condition ungated --executions 100 --sessions 1 --observations {length} -w {warmup} -o r"
    )
    return watched / medians(home, "r")["matmul-250"] - 1


def onlooking(home):
    for sleepers in (0, 2000):
        with background(["sleep", 10**5], sleepers):
            shift = statistics.median(watching_shift(home) for _ in range(60))
        show(f"watching shifts the median, with {sleepers} more processes", abs(shift) * 100, "%", most=1)


def promises(home):
    """It asks how long a difference takes to resolve, and then gives a comparison that long."""
    (home / "a").write_bytes(prose()[:180000])
    (home / "b").write_bytes(prose()[:185400])
    truth = ours(home, "gzip -c a", "gzip -c b", "--precision=0.001%", "--max-time=60")["estimate"] - 1
    found = []
    for _ in range(WHY_TRIALS):
        paired = survey(home, "gzip -c a", "--max-time=5", f"--difference={truth:.2%}")["resolves"][1]
        limits = shlex.split(f"--margin {truth / 2:.2%} --max-time {paired['seconds']:.2f}")
        found.append(ours(home, "gzip -c a", "gzip -c b", *limits)["verdict"] == "slower")
    show_count(f"gzip, a true {truth:.1%}: found in the time that `why` gave", found, least=80)


def windows_of(home, record):
    """For each scenario, every mean of 10 after the warm-up."""
    blocks = {}
    for row in home.rows(record):
        if row["status"] == "accepted" and int(row["order"]) > 5:
            blocks.setdefault(row["scenario"], {}).setdefault(row["block"], []).append(float(row["wall_ns"]))
    return {
        scenario: numpy.concatenate([numpy.convolve(block, numpy.ones(10) / 10, "valid") for block in its.values()])
        for scenario, its in blocks.items()
    }


def labels_held(home, runs, windows, given):
    """For each strong label of the GIVEN runs and each later run, whether q across the two is at most 5%."""
    for row in home.table("claims", " ".join(runs[index] for index in given), f"--threshold={THRESHOLDS}"):
        if row["support"] == "strong":
            a = numpy.concatenate([windows[index][row["scenario"]] for index in given])[:, None]
            for later in windows[given[-1] + 1 :]:
                b = later[row["scenario"]]
                yield row["threshold"], numpy.mean(2 * abs(a - b) / (a + b) > row["threshold"]) <= 0.05


def labels(home):
    """A default run each minute. Unlike the other sections, it is meant to run beside other work."""
    runs, started = [f"run-{number}" for number in range(31)], time.monotonic()
    for number, run in enumerate(runs):
        time.sleep(max(started + 60 * number - time.monotonic(), 0))
        home.run(f"run -o {run}", status=None)
    judge_labels(home, [run for run in runs if len(home.blocks_done(run)) == 84])


def judge_labels(home, runs):
    windows = [windows_of(home, run) for run in runs]
    for what, offsets in (("one run", [0]), ("three runs over 12 minutes", [0, 6, 12])):
        groups = [[first + offset for offset in offsets] for first in range(len(runs) - offsets[-1])]
        held = list(itertools.chain.from_iterable(labels_held(home, runs, windows, given) for given in groups))
        show_count(f"strong from {what} holds later", (holds for _, holds in held), least=95)
        usual = [holds for threshold, holds in held if threshold in (0.05, 0.1, 0.2)]
        show_count("  at 5, 10 and 20%", usual, **({"least": 95} if usual else {}))
