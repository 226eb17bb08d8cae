"""The console beside a run that it did not start."""

import os
import re
import shutil
import time

import pytest
from harness import wait_until
from stepping_clock import preload_stepping_clock
from terminal import Tmux

ONE = "--condition fast --executions 1 --sessions 1 --observations 1"
HELD = "'touch began; until [ -e release ]; do sleep 0.05; done'"


@pytest.fixture
def console(home, needs):
    """The interpreter of its context notes that it was asked."""
    needs(shutil.which("tmux"), "tmux")
    home.write("python", f"#!/bin/sh\ntouch {home / 'probed'}\n")
    (home / "python").chmod(0o755)
    home.conf("contexts/local", f"python: {home / 'python'}")
    home.conf("presets/quick", "scenarios: [mlp-infer-1]\nconditions: [fast]")
    opened = []

    def launch(size=(80, 24), line=""):
        opened.append(Tmux(home, size))
        return opened[-1].launch(line)

    yield launch
    for screen in opened:
        screen.close()


def native_workers(home):
    return [line for line in home.processes().values() if "noisefloor-native" in line]


@pytest.mark.parametrize("size,line", [((80, 24), f"run {ONE} -o r"), ((200, 50), "compare --fixed true")])
def test_a_console_opened_during_a_run_waits_for_its_end(console, home, size, line):
    run = home.start(f"{line} {HELD}")
    wait_until((home / "began").exists)
    screen = console(size)
    if line.startswith("compare"):
        screen.see("A run is still going")
        screen.press("n")
    screen.see("measuring here", "at least")
    screen.press("Enter")
    screen.see("A run is already going")
    time.sleep(1.5)
    assert "It takes about" not in screen.text() and not (home / "probed").exists()
    run.terminate()
    run.communicate()
    screen.see("It takes about")
    wait_until((home / "probed").exists)


def test_a_trial_gives_way_to_a_run_that_starts_later(console, home):
    home.conf("presets/quick", "scenarios: [{name: long, kernel: matmul, size: 4000}]\nconditions: [fast]")
    screen = console()
    wait_until(lambda: native_workers(home))
    run = home.start(f"run {ONE} -o r {HELD}")
    wait_until((home / "began").exists)
    assert not native_workers(home)
    screen.see("measuring here")
    home.write("release", "")
    run.communicate()
    wait_until(lambda: native_workers(home))


def test_another_users_run_is_left_alone_too(console, home, needs):
    needs(os.geteuid() == 0, "root, to give a simulated process to another user")
    home.write("root/proc/77/comm", "noisefloor\n")
    home.write("root/proc/77/cmdline", "/usr/bin/noisefloor\0serve\0")
    os.chown(home / "root/proc/77", 65534, 65534)
    home.env["NOISEFLOOR_SYSROOT"] = str(home / "root")
    screen = console()
    screen.see("measuring here")
    assert not (home / "probed").exists()
    shutil.rmtree(home / "root/proc/77")
    screen.see("It takes about")


def test_the_live_view_keeps_the_runs_time_when_the_clock_steps(console, home, needs):
    needs(shutil.which("cc"), "a C compiler")
    preload_stepping_clock(home)
    home.start(f"run {ONE} -o r {HELD}")
    wait_until((home / "began").exists)
    home.write("hours", "123456")
    status = console(line="view r").see("block 0/1").splitlines()[1]
    assert re.search(r" [0-9]:[0-9]{2}$", status.rstrip()), status
