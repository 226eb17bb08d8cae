"""Suites of functions, old against new, beside the harness that each would otherwise be run with."""

import json
import random
import shlex
import shutil
import statistics
import time

from bench_compare import MARGIN, TRIALS, called, median_seconds, show_share
from common import PYPERF, idle_and_loaded, output_of, seconds, show, skipped
from harness import FRAMEWORK_PYTHON, SOURCE

FEW = max(TRIALS // 10, 1)
CHANGED = 7  # the benchmark that the new side makes slower


def spread(least, most, count):
    return [round(least * (most / least) ** (i / (count - 1))) for i in range(count)]


def both_sides(steps, slowdown):
    """The steps of each benchmark, on the old side and on the new."""
    return {"old": steps, "new": [round(n * slowdown) if i == CHANGED else n for i, n in enumerate(steps)]}


def suite(home, line):
    shutil.rmtree(home / "r", ignore_errors=True)
    started = time.perf_counter()
    pairs = home.json(f"compare -o r --seed {random.randrange(1 << 30)} {line}")["comparisons"]
    others = [pair["verdict"] for pair in pairs]
    return {"seconds": time.perf_counter() - started, "changed": others.pop(CHANGED), "others": others, "pairs": pairs}


def timed_suite(home, line):
    """Adds how soon the changed benchmark had its last block, after which the console shows its verdict."""
    started = time.time()
    result = suite(home, line)
    name = f"B: {result['pairs'][CHANGED]['group']}"
    ended = max(float(row["time"]) for row in home.rows("r", "blocks") if row["scenario"] == name)
    return {**result, "settled": ended - started}


def is_found(result):
    return result["changed"] == "slower"


def has_false_call(result):
    return bool({"slower", "faster"} & set(result["others"]))


CHAIN = """\
static inline unsigned chain(unsigned x, int steps)
{
    for (int i = 0; i < steps; i++) {
        x = x * 1664525u + 1013904223u;
        __asm__ volatile("" : "+r"(x));
    }
    return x;
}
"""


def build_c(home, name, steps):
    body = (
        "{ unsigned x = 1; int n = %d; noisefloor_forget(n); NOISEFLOOR_LOOP { x = chain(x, n); noisefloor_keep(x); } }"
    )
    functions = "".join(f"NOISEFLOOR_BENCH(f{i}) {body % n}\n" for i, n in enumerate(steps))
    home.write(f"{name}.c", f"#include <noisefloor.h>\n{CHAIN}{functions}NOISEFLOOR_MAIN\n")
    output_of("cc", "-O2", f"-I{SOURCE}/kernels", f"{name}.c", "-o", name, cwd=home.path)


def build_gbench(home, name, steps):
    body = "{ unsigned x = 1; int n = %d; benchmark::DoNotOptimize(n); for (auto _ : s) x = chain(x, n); }"
    functions = "".join(f"void f{i}(benchmark::State &s) {body % n}\nBENCHMARK(f{i});\n" for i, n in enumerate(steps))
    home.write(f"{name}.cc", f"#include <benchmark/benchmark.h>\n{CHAIN}{functions}BENCHMARK_MAIN();\n")
    output_of("c++", "-O2", f"{name}.cc", "-lbenchmark", "-o", name, cwd=home.path)


def build_go(home, name, steps):
    chain = (
        "var x uint32\nfunc chain(y uint32, n int) uint32 { for i := 0; i < n; i++ { y = y*1664525 + 1 }; return y }\n"
    )
    body = "(b *testing.B) { for i := 0; i < b.N; i++ { x = chain(x, %d) } }"
    functions = "".join(f"func BenchmarkF{i}{body % n}\n" for i, n in enumerate(steps))
    home.write(f"{name}_test.go", f'package chain\nimport "testing"\n{chain}{functions}')
    output_of("go", "test", "-c", "-o", name, f"{name}_test.go", cwd=home.path)


def c_suite(home):
    steps = spread(5, 45000, 20)
    for name, its in both_sides(steps, 1.02).items():
        build_c(home, name, its)
    build_gbench(home, "peer", steps)
    for _ in idle_and_loaded():
        results = [suite(home, "--harness c ./old ./new") for _ in range(3 * FEW)]
        show_share("one of 20 is 2% slower: found", results, is_found, least=95)
        show_share("  suites with a false call", results, has_false_call, most=5)
        show("  for each function", median_seconds(results) / len(steps), "s", most=0.055)
        flags = "--benchmark_format=json --benchmark_min_time=0.02 --benchmark_repetitions=15"
        rows = json.loads(output_of(home / "peer", *flags.split(), "--benchmark_enable_random_interleaving"))
        theirs = {row["run_name"]: row["cpu_time"] for row in rows["benchmarks"] if row["name"].endswith("_median")}
        ours = {pair["group"]: pair["baseline_median"] for pair in results[-1]["pairs"]}
        gaps = [abs(ours[name] / its - 1) for name, its in theirs.items() if abs(ours[name] - its) > 1]
        show("  the worst gap of over 1 ns from Google Benchmark's time", 100 * max(gaps, default=0), "%", most=5)


PYPERF_DRIVER = """\
import pyperf, bench
runner = pyperf.Runner()
for name, function in vars(bench).items():
    if name.startswith("bench_"):
        runner.bench_func(name, function)
"""


def pyperf_suite(home):
    started = time.perf_counter()
    for side in ("old", "new"):
        home.write(f"{side}/driver.py", PYPERF_DRIVER)
        (home / f"{side}.json").unlink(missing_ok=True)
        output_of(FRAMEWORK_PYTHON, "driver.py", "--quiet", "-o", f"../{side}.json", cwd=home / side)
    text = output_of(PYPERF, "compare_to", f"--min-speed={300 * MARGIN}", "old.json", "new.json", cwd=home.path)
    changes = [line.split(":")[0] for line in text.splitlines() if line.startswith("bench_")]
    return time.perf_counter() - started, changes


def python_suite(home):
    for name, steps in both_sides([0, *spread(8, 300000, 9)], 1.06).items():
        functions = (f"def bench_f{i}():\n    return {f'sum(range({n}))' if n else n}\n" for i, n in enumerate(steps))
        home.write(f"{name}/bench.py", "".join(functions))
    line = f"bench.py --dir old --dir new --margin 3% --interpreter {FRAMEWORK_PYTHON}"
    for _ in idle_and_loaded():
        results = [suite(home, line) for _ in range(FEW)]

        def is_right(result):
            return is_found(result) and set(result["others"]) == {"equivalent"} and result["seconds"] <= 20

        show_share("one of 10 is 6% slower: found, nine equivalent, in 20 s", results, is_right, least=90)
        show_share("  found", results, is_found)
        show_share("  suites with a false call", results, has_false_call, most=5)
        if not PYPERF:
            skipped("pyperf", "pyperf")
            continue
        theirs, changes = pyperf_suite(home)
        among = "with" if f"bench_f{CHANGED}" in changes else "without"
        note = f"{theirs:.0f} s; it called {len(changes)} changed, {among} that one"
        show("  our time against pyperf's", median_seconds(results) / theirs, "x", most=0.1, note=note)


def model_trial(home, more):
    started = time.perf_counter()
    (pair,) = home.json(f"compare old.py new.py --interpreter {FRAMEWORK_PYTHON} {more}")["comparisons"]
    return {**pair, "seconds": time.perf_counter() - started}


def is_found_soon(result):
    return result["verdict"] == "slower" and result["seconds"] <= 15


def model(home):
    """The new side's images are three rows higher, which is 5% more for the convolution."""
    source = (SOURCE / "conf/examples/model.py").read_text()
    home.write("old.py", source)
    home.write("new.py", source.replace("3, 64, 64", "3, 67, 64"))
    for _ in idle_and_loaded():
        for advice, target in (("", {"least": 90}), ("--env MALLOC_TOP_PAD_=268435456", {})):
            results = [model_trial(home, advice) for _ in range(FEW // 2 or 1)]
            change = statistics.median(result["estimate"] for result in results) - 1
            what = f"{'with the advice on malloc, ' if advice else ''}a true {change:.1%}"
            show_share(f"{what}: found in 15 s", results, is_found_soon, **target)
            show_share("  found", results, called("slower"))


def harnesses(home):
    """The peer's ten repetitions take minutes and do not depend on the load, so they are timed once."""
    peers = {"gbench": (build_gbench, "--benchmark_repetitions=10"), "go": (build_go, "-test.bench=. -test.count=10")}
    for harness, (build, flags) in peers.items():
        print(f" {harness}", flush=True)
        for name, steps in both_sides(spread(5, 45000, 20), 1.05).items():
            build(home, name, steps)
        theirs = sum(seconds(home, [f"./{name}", *shlex.split(flags)]) for name in ("old", "new"))
        for _ in idle_and_loaded():
            results = [timed_suite(home, f"--harness {harness} ./old ./new") for _ in range(FEW // 4 or 1)]
            show_share("one of 20 is 5% slower: found", results, is_found, least=95)
            show_share("  suites with a false call", results, has_false_call)
            show("  its verdict was settled, at the latest", max(result["settled"] for result in results), "s", most=30)
            show("  the slowest whole suite, whose budget is 30 s", max(result["seconds"] for result in results), "s")
            show("  against ten repetitions", median_seconds(results) / theirs, "x", most=0.2, note=f"{theirs:.0f} s")
