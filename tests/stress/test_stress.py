"""Slow tests of the program under abuse: make stress. The console's is meant for a build with sanitizers."""

import collections
import contextlib
import os
import random
import resource
import signal
import subprocess
import time

from harness import FIXTURES, PROGRAM, wait_until
from repositories import Repository
from terminal import Pty


def test_200_kills_lose_no_finished_row_and_count_none_twice(home):
    chance = random.Random(1)
    home.conf("conditions/paced", "pacing: 2ms")
    line = "run mlp-infer-1 true --condition paced --executions 500 --sessions 3 --observations 4 -o r"
    finished = []
    for _ in range(200):
        process = home.start("run --resume r --yes" if (home / "r/manifest.yaml").exists() else line)
        time.sleep(chance.uniform(0, 0.2))
        everyone = list(home.processes())
        for pid in chance.choice(
            [[process.pid], everyone, [pid for pid in everyone if pid != process.pid][:1] + [process.pid]]
        ):
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        process.communicate()
        wait_until(lambda: not home.processes(), home.processes)
        now = home.blocks_done("r")
        assert now[: len(finished)] == finished
        finished = now
        if (home / "r/manifest.yaml").exists():
            assert sum(row["accepted"] for row in home.table("coverage", "r")) >= 4 * len(finished)
    assert 0 < len(finished) < 3000
    home.run("run --resume r --yes")
    assert [(row["accepted"], row["blocks"]) for row in home.table("coverage", "r")] == [(6000, 1500)] * 2
    places = collections.Counter((row["scenario"], row["execution"], row["session"]) for row in home.blocks_done("r"))
    assert set(places.values()) == {1}


def test_a_disk_that_really_fills(home, needs):
    disk = home / "disk"
    disk.mkdir()
    needs(
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=64k", "tmpfs", disk]).returncode == 0, "the right to mount"
    )
    try:
        line = "run mlp-infer-1 --condition fast --executions 40 --observations 20 -o disk/r"
        assert "No space left" in home.run(line, status=1).stderr
        assert home.table("coverage", "disk/r")[0]["accepted"] > 0
        subprocess.run(["mount", "-o", "remount,size=8m", disk], check=True)
        home.run("run --resume disk/r")
        assert home.table("coverage", "disk/r")[0]["accepted"] == 2400
    finally:
        subprocess.run(["umount", disk], check=True)


def test_100000_keys_clicks_and_resizes(home):
    chance = random.Random(2)
    keys = [bytes([c]) for c in b"123456789[]hjklHLgGrRfFmMnNsSacwox?0+-= \t\n"] + [
        b"\033O" + bytes([c]) for c in b"ABCDHF"
    ]
    keys += [b"\033[5~", b"\033[6~", b"\033[Z", b"\x7f", "é漢".encode(), b"\033\0"]
    for name in ("quick", "full", "paper", "paper-short", "gate-study"):
        home.conf(f"presets/{name}", "scenarios: [mlp-infer-1]\nconditions: [fast]\nexecutions: 2\nobservations: 12")
    home.conf("method", "compare: {max_time: 1s}")
    home.conf("presets/why", "scenarios: [mlp-infer-1]\nconditions: [ungated]\ntime_limit: 1s")
    home.run("compare --fixed true true")
    home.run("compare -P n 1 4", "echo {n}")
    home.run("why")
    project = Repository(home)
    commits = [project.commit(str(n), {"app": f"#!/bin/sh\necho {10 + (n > 2)} us\n"}) for n in range(6)]
    home.run(f"bisect {commits[0]} main ./app --time-from '(.*)'", folder="project")
    # Random text may be typed as a command, so none must be found.
    console = Pty(home, "view", FIXTURES / "format-1", env={"PATH": "/nonexistent", "HOME": str(home.path)})
    for _ in range(100000):
        roll = chance.random()
        if roll < 0.02:
            console.resize(
                *chance.choice([(1, 1), (80, 24), (200, 50), (chance.randint(38, 120), chance.randint(8, 40))])
            )
        elif roll < 0.2:
            button, x, y = chance.choice([0, 0, 32, 64, 65]), chance.randint(1, 90), chance.randint(1, 23)
            console.send(f"\033[<{button};{x};{y}{chance.choice('MMm')}".encode())
        else:
            console.send(chance.choice(keys))
        while console.read(0.0005):
            pass
        assert console.process.poll() is None, console.close()
    assert console.close() == "" and console.process.returncode == 0


def test_ten_times_the_papers_study_within_a_gigabyte(home, needs):
    needs(b"libasan" not in subprocess.run(["ldd", PROGRAM], capture_output=True).stdout, "a build without sanitizers")
    home.run("run mlp-infer-1 --condition fast --executions 1 --sessions 1 --observations 40 -o r")
    manifest = (home / "r/manifest.yaml").read_text()
    home.write("r/manifest.yaml", manifest.replace("executions: 1", "executions: 64800"))
    for file in ("attempts", "blocks"):
        header, *lines = (home / f"r/{file}.csv").read_text().splitlines(keepends=True)
        with open(home / f"r/{file}.csv", "w") as out:
            out.write(header)
            block = "".join(lines)
            out.writelines(block.replace("mlp-infer-1,1,1,1,1,", f"mlp-infer-1,1,{n},1,{n},") for n in range(1, 64801))

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))

    assert home.json("audit r --table coverage", preexec_fn=cap)[0]["accepted"] == 2592000
    assert home.json("audit r", preexec_fn=cap)[0]["blocks"] == 64800
    (home / "r/attempts.csv").unlink()
