"""The console: how soon it answers, and what watching costs."""

import pathlib
import shutil
import statistics
import time

from bench_audit import make_study
from common import medians, show
from harness import FIXTURES, wait_until
from terminal import Pty


def slowest_key(console, key, count):
    times = []
    for _ in range(count):
        console.send(key)
        times.append(console.settle(0.25))
    return max(times) * 1e3


def tabs(home):
    for name, study in (("a small record", FIXTURES / "format-1"), ("259,200 rows", make_study(home, 1))):
        large = name[0] != "a"
        console = Pty(home, "view", study, size=(200, 50))
        show(f"{name}: the first matrix", console.until(b"floor"), "s", most=0.3 if large else None)
        console.settle()
        show("  a slider step, the slowest of 20", slowest_key(console, b"l", 20), "ms", most=16 if large else None)
        show("  another rule", slowest_key(console, b"r", 9), "ms")
        for tab, (title, key, count) in {
            b"4": ("Claim", b"l", 9),
            b"5": ("Explore", b"j", 12),
            b"2": ("Live", b"j", 3),
            b"6": ("Compare", b"j", 3),
            b"7": ("Records", b"j", 3),
        }.items():
            show(
                f"  {title}, its slowest screen",
                max(slowest_key(console, tab, 1), slowest_key(console, key, count)),
                "ms",
            )
        console.close()
    for title, words, part in (
        ("Setup, drawn", [], b"Preset"),
        ("Setup, with its estimate", [], b"bout"),
        ("the example", ["example"], b"1/11"),
    ):
        console = Pty(home, *words)
        show(title, console.until(part) * 1e3, "ms")
        console.close()


def cpu_seconds(pid):
    return sum(int(path.read_text().split()[0]) for path in pathlib.Path(f"/proc/{pid}/task").glob("*/schedstat")) / 1e9


def watch(console, seconds):
    """The console's share of a core, and the bytes that it writes a second."""
    console.settle(0.1)
    before, started, written = cpu_seconds(console.process.pid), time.monotonic(), 0
    while time.monotonic() - started < seconds:
        written += len(console.read(0.5))
    elapsed = time.monotonic() - started
    return (cpu_seconds(console.process.pid) - before) / elapsed * 100, written / elapsed


def timed_run(home, viewer):
    """The median and the duration of a run that is not watched, watched, or watched by a terminal that never reads."""
    shutil.rmtree(home / "r", ignore_errors=True)
    started = time.monotonic()
    run = home.start("run matmul-500 --executions 2 --sessions 3 --observations 40 -o r --quiet")
    wait_until((home / "r/events.csv").exists)
    console = Pty(home, "view", "r") if viewer else None
    while viewer == "reads" and run.poll() is None:
        console.read(0.05)
    run.communicate()
    elapsed = time.monotonic() - started
    if console:
        console.close()
    return medians(home, "r")["matmul-500"], elapsed


def watching(home):
    for size in ((80, 24), (200, 50)):
        console = Pty(home, size=size)
        console.until(b"bout")
        console.send(b"\n")
        console.until(b"Gate")
        share, rate = watch(console, 10)
        show(f"{size[0]}x{size[1]} during the default run: CPU", share, "%", most=1)
        show("  output", rate / 1000, "KB/s", most=4 if size[0] == 80 else None)
        console.until(b"floor")
        console.settle(1)
        show("  CPU at rest", watch(console, 3)[0], "%", most=0)
        console.close()
    rounds = [[timed_run(home, viewer) for viewer in (None, "reads", "stalls")] for _ in range(20)]
    show(
        "watching shifts the median of matmul-500",
        abs(statistics.median(b[0] / a[0] for a, b, _ in rounds) - 1) * 100,
        "%",
        most=1,
    )
    show(
        "a stalled terminal lengthens the run",
        (statistics.median(c[1] / a[1] for a, _, c in rounds) - 1) * 100,
        "%",
        most=1,
    )
