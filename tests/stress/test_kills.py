"""A duet, a suite and a bisection are killed again and again, and then finish as if they had not been."""

import contextlib
import os
import random
import signal
import sys
import time

import pytest
from harness import wait_until
from repositories import Repository


def kill_repeatedly(home, first, again, marker, longest, **options):
    """The conductor alone or all of its processes, at a random moment. Returns how often it had not yet ended."""
    chance = random.Random(1)
    kills = 0
    for _ in range(40):
        process = home.start(again if (home / marker).exists() else first, **options)
        time.sleep(chance.uniform(0, longest))
        kills += process.poll() is None
        for pid in chance.choice([[process.pid], list(home.processes())]):
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        process.communicate()
        wait_until(lambda: not home.processes(), home.processes)
    return kills


SPIN = "awk 'BEGIN { for (i = 0; i < 500000; i++) sum += i }'"
SUITE = "def bench_short():\n    return 1\n\n\ndef bench_long():\n    return sum(range(100000))\n"


@pytest.mark.parametrize("kind", ["duet", "suite"])
def test_a_comparison(home, kind):
    for side in ("old", "new"):
        home.write(f"{side}/bench.py", SUITE)
    what = {
        "duet": f'--duet "{SPIN}" "{SPIN}"',
        "suite": f"bench.py --dir old --dir new --interpreter {sys.executable}",
    }
    resume = "compare --resume r --yes"
    assert kill_repeatedly(home, f"compare {what[kind]} --runs 400 -o r", resume, "r/manifest.yaml", 0.8) >= 10
    pairs = home.json(resume if home.rows("r", "events")[-1]["event"] != "finished" else "compare --from r")
    assert [pair["blocks"] for pair in pairs["comparisons"]] == [400] * (2 if kind == "suite" else 1)
    assert all(bool(pair["duet"]) == (kind == "duet") for pair in pairs["comparisons"])


def test_a_bisection(home):
    project = Repository(home)
    scripts = (f"#!/bin/sh\nsleep 0.002\necho {100 + 10 * (number >= 21)} us\n" for number in range(33))
    commits = [project.commit(str(number), {"source": script}) for number, script in enumerate(scripts)]
    before = project.state()
    line = f"bisect {commits[0]} main ./app --time-from '(.*)' --build 'sleep 0.1; install source app' -o ../b"
    resume = "bisect --resume ../b --yes"
    assert kill_repeatedly(home, line, resume, "b/bisection.yaml", 0.5, folder="project") >= 10
    assert home.json(resume, folder="project")["commit"] == commits[21]
    assert project.state() == before
    builds = [folder for folder in (home / "cache/noisefloor/builds").iterdir() if folder.is_dir()]
    assert len(builds) <= 7 and all(list(folder.glob("*/app")) for folder in builds)
