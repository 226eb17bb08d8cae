"""Bisecting 64 commits of a 10 ms program under bursty load, beside `git bisect run` with hyperfine."""

import json
import random
import shutil
import subprocess
import sys
import time

from bench_compare import TRIALS, median_seconds, show_share, spin_steps
from common import HYPERFINE, LOAD, background, cpus, output_of, show, skipped
from repositories import Repository

COMMITS = 64
BUILD = "cc -O2 main.c -o app"
PROGRAM = """\
int main(void)
{
    unsigned long x = 1;
    for (long i = 0; i < %d; i++) {
        x = x * 6364136223846793005u + 1442695040888963407u;
        __asm__ volatile("" : "+r"(x));
    }
    return 0;
}
"""

JUDGE = """\
import json, subprocess, sys, time
hyperfine, threshold = sys.argv[1], float(sys.argv[2])
started = time.perf_counter()
subprocess.run({build!r}, shell=True, check=True)
print(time.perf_counter() - started, file=open("../building", "a"))
subprocess.run([hyperfine, "-N", "--export-json", "../h.json", "./app"], check=True, capture_output=True)
sys.exit(json.load(open("../h.json"))["results"][0]["mean"] > threshold)
"""


def make_history(home, steps, first_slow):
    shutil.rmtree(home / "project", ignore_errors=True)
    project = Repository(home)
    sources = (PROGRAM % round(steps * (1.03 if number >= first_slow else 1)) for number in range(COMMITS))
    return project, [
        project.commit(str(number), {"main.c": source, ".gitignore": "app\n"}) for number, source in enumerate(sources)
    ]


def ours(home, commits):
    """The time of the builds is taken out, for us as for the peer."""
    (home / "building").write_text("")
    build = f"s=$(date +%s%N); {BUILD}; echo $(($(date +%s%N) - s))e-9 >> {home / 'building'}"
    started = time.perf_counter()
    result = home.json(f"bisect {commits[0]} {commits[-1]} ./app --build", build, folder="project", status=None)
    return {**result, "seconds": time.perf_counter() - started - building(home)}


def building(home):
    return sum(map(float, (home / "building").read_text().split()))


def theirs(home, project, commits):
    """It too must measure both ends, to put its threshold halfway."""
    (home / "building").write_text("")
    judge = [sys.executable, home / home.write("judge.py", JUDGE.format(build=BUILD)), HYPERFINE]
    started, means = time.perf_counter(), []
    for end in (commits[0], commits[-1]):
        project.git("checkout --quiet", end)
        output_of(*judge, "inf", cwd=home / "project")
        means.append(json.loads((home / "h.json").read_text())["results"][0]["mean"])
    project.git("bisect start", commits[-1], commits[0])
    subprocess.run(["git", "bisect", "run", *judge, str(sum(means) / 2)], cwd=home / "project", capture_output=True)
    return {
        "commit": project.git("rev-parse refs/bisect/bad"),
        "seconds": time.perf_counter() - started - building(home),
    }


def bisect(home):
    steps, trials, draw = spin_steps(home, 0.01), max(TRIALS // 10, 1), random.Random(1).randrange
    mine, its, flat = [], [], []
    with background([LOAD, "burst", 1, 10**5], cpus()):
        for _ in range(trials):
            first_slow = draw(1, COMMITS)
            project, commits = make_history(home, steps, first_slow)
            mine.append({**ours(home, commits), "truth": commits[first_slow]})
            its += [{**theirs(home, project, commits), "truth": commits[first_slow]}] if HYPERFINE else []
        _, commits = make_history(home, steps, COMMITS)
        flat = [ours(home, commits) for _ in range(trials)]
    show_share("a step of 3%: the right commit", mine, lambda result: result["commit"] == result["truth"], least=95)
    show_share("  a wrong one", mine, lambda result: result["commit"] not in (None, result["truth"]))
    show_share("no step: no commit is named", flat, lambda result: result["commit"] is None, least=95)
    if not HYPERFINE:
        return skipped("git bisect run", "hyperfine")
    show_share("git bisect run: the right commit", its, lambda result: result["commit"] == result["truth"])
    show("  our time against its", median_seconds(mine) / median_seconds(its), "x", most=1 / 3)
