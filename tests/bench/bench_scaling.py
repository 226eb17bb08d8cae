"""Whether time grows no faster than the input, on the command line and in the console."""

import random

from bench_audit import make_study
from common import race, show
from terminal import Pty


def go_file(home, name, benchmarks, samples=5):
    chance = random.Random(name)
    lines = (
        f"BenchmarkCase{index}-8\t1000\t{chance.gauss(1000 + index, 20):.1f} ns/op\n"
        for index in range(benchmarks)
        for _ in range(samples)
    )
    return home.write(name, "goos: linux\n" + "".join(lines))


def one_scenario(home, rows):
    chance = random.Random(1)
    lines = (f"{row // 100},{chance.gauss(1e6, 5e4):.0f}\n" for row in range(rows))
    return home.write("one.csv", "block,wall_ns\n" + "".join(lines))


def show_growth(home, what, line_for, sizes):
    small, large = race(home, *map(line_for, sizes), rounds=3)
    note = f"{small:.2f} s, {large:.2f} s"
    show(f"{what}, {sizes[0]:,} to {sizes[1]:,}", large / small, "x", most=12, note=note)


def growth(home):
    sizes = 3000, 30000
    for size in sizes:
        go_file(home, f"old-{size}", size)
        go_file(home, f"new-{size}", size)
    for what, line in {
        "audit": "audit old-{0}",
        "the report": "audit old-{0} --format html",
        "a stated claim": "claim old-{0} --difference 8%",
        "a claim between files": "claim --baseline old-{0} --candidate new-{0}",
    }.items():
        show_growth(home, f"{what}, benchmarks", line.format, sizes)
    sizes = 500, 5000
    nights = [go_file(home, f"nights/{night}", 20) for night in range(sizes[1])]
    for what, line in {
        "audit": "audit",
        "the report": "audit --format html",
        "a stated claim": "claim --difference 8%",
    }.items():
        show_growth(home, f"{what}, files", lambda size: " ".join([line, *nights[:size]]), sizes)


# Each tab, and then keys that make it work: sliders, sorting, filtering, lenses, steps and figures.
KEYS = "j G g l s l L s l s l s \t r f m / 1 \n l \x1b 4 l l l l l l l l l k n 5 j j j j j j j j j j j j l 2 6 7 1 3"


def slowest_answer(console):
    """The seconds until a key changes the screen, for the slowest key, and until that screen is complete."""
    waits, works = [], []
    for key in KEYS.split(" "):
        console.send(key.encode())
        first = console.first_output(1)
        waits += [(first, key)] if first else []
        works.append(console.settle(0.4))
    return max(waits), max(works)


def keys(home):
    for name, study in (
        ("10,000 benchmarks", go_file(home, "suite", 10000, 20)),
        ("2,073,600 rows", make_study(home, 8)),
        ("2,000,000 rows of one scenario", one_scenario(home, 2000000)),
    ):
        console = Pty(home, "view", study, size=(200, 50))
        console.until(b"floor")
        console.settle(1)
        (wait, key), work = slowest_answer(console)
        note = f"{key!r}; the longest work behind a key took {work:.2f} s"
        show(f"{name}: the longest wait for a key", wait * 1e3, "ms", most=100, note=note)
        console.close()
