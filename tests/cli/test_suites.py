"""Suites of functions, and the harnesses that people already have."""

import shutil
import subprocess
import sys

import pytest
from harness import SMALL, SOURCE, wait_until

PYTHON = f"--interpreter {sys.executable}"
BOTH = f"compare bench.py --dir old --dir new {PYTHON}"


def verdicts(report):
    return {pair["group"]: pair["verdict"] for pair in report["comparisons"]}


def sides(home, text, old="", new=""):
    for name, more in (("old", old), ("new", new)):
        home.write(f"{name}/bench.py", text + "\n" + more)


@pytest.fixture
def telling(home):
    """A command that writes Go's format, with times that its folder's file `times` holds."""
    home.conf("method", "compare: {least_time: 1h, budget: 1h}")
    home.write("tell", 'while read -r name time more; do echo "Benchmark$name 1 $time ns/op $more"; done < times\n')

    def plant(old, new):
        home.write("old/times", old)
        home.write("new/times", new)
        return "compare --dir old --dir new --results - 'sh ../tell' -o r"

    return plant


def test_a_suite_has_one_table_with_the_changes_first(home, telling):
    line = telling("Same 100\nGain 300\nLoss 200\nGone 1\n", "Same 100\nGain 150\nLoss 220\nFresh 1\n")
    text = home.run(f"{line} --require not-slower --margin 3%", status=3).stdout.splitlines()
    assert text[0] == "1 of 3 benchmarks is slower than old: BenchmarkLoss, by 10.0%. 1 is faster."
    assert [row.split()[0] for row in text[3:6]] == ["BenchmarkLoss", "BenchmarkGain", "BenchmarkSame"]
    assert "Geometric mean -18.1%." in text and text[-2:] == [
        "Only in old, so not compared: BenchmarkGone.",
        "Only in new, so not compared: BenchmarkFresh.",
    ]
    report = home.json("compare --from r", status=3)
    assert report["geometric_mean"] == pytest.approx(0.55 ** (1 / 3))
    assert "| BenchmarkLoss |" in home.run("compare --from r --format markdown", status=3).stdout


def test_a_new_allocation_fails_the_requirement(home, telling):
    line = telling(
        "A 100 0 B/op 0 allocs/op\nB 100 8 B/op 1 allocs/op\n", "A 100 16 B/op 1 allocs/op\nB 100 8 B/op 1 allocs/op\n"
    )
    report = home.json(f"{line} --require not-slower --margin 3%", status=3)
    changed = [(row["group"], row["metric"]) for row in report["allocations"] if row["verdict"] == "slower"]
    assert changed == [("BenchmarkA", "allocations"), ("BenchmarkA", "allocated")]
    assert set(verdicts(report).values()) == {"equivalent"} and "1 allocates more" in report["answer"]


def test_one_run_of_a_command_serves_all_its_benchmarks(home, telling):
    line = telling("A 1\nB 2\nC 3\n", "A 1\nB 2\nC 3\n")
    home.write("tell", (home / "tell").read_text() + "echo >> runs\n")
    home.run(f"{line} --runs 12")
    assert len((home / "new/runs").read_text()) == 13


def test_a_long_suite_leaves_out_what_is_no_news(home, telling):
    times = "".join(f"N{i} 100\n" for i in range(40))
    text = home.run(telling(times + "Last 100\n", times + "Last 200\n")).stdout
    assert len(text.splitlines()) < 30 and "21 more are equivalent" in text


def test_results_that_were_not_written_again_are_refused(home):
    home.write("r.txt", "BenchmarkA 1 5 ns/op\n")
    assert "did not write" in home.run("compare --results r.txt true true", status=1).stderr


@pytest.mark.parametrize(
    "options,said,nanoseconds",
    [
        ("--time-from 'took (.*)'", "took 1.5 ms", 1.5e6),
        ("--time-from 'took'", "it took 2µs in all", 2e3),
        (r"--time-from 'time=(\S+)' --unit s", "n=3 time=1e-3", 1e6),
    ],
)
def test_a_printed_time(home, options, said, nanoseconds):
    home.run(f"run {options} -r 2 --condition fast -o r 'echo {said}'")
    assert {float(row["wall_ns"]) for row in home.rows("r")} == {nanoseconds}


@pytest.mark.parametrize(
    "said,cause",
    [
        ("nothing", "matches nothing"),
        ("took 5", "--unit"),
        ("took 1,5 ms", "plain number"),
        ("took 1m3s", "plain number"),
        ("took 1 s; echo took 2 s", "more than once"),
    ],
)
def test_a_printed_time_is_never_guessed(home, said, cause):
    assert cause in home.run("compare --time-from 'took (.*)'", f"echo {said}", f"echo {said}", status=1).stderr


SLEEPS = """\
import time
def bench_steady(): time.sleep(0.001)
def bench_changed(): time.sleep(PAUSE)
def helper(): raise SystemError
"""


def test_a_python_suite(home):
    sides(home, SLEEPS, "PAUSE = 0.001", "PAUSE = 0.05")
    report = home.json(f"{BOTH} --runs 14 -o r")
    assert verdicts(report)["changed"] == "slower" and set(verdicts(report)) == {"steady", "changed"}
    turns = [row["scenario"][0] for row in home.rows("r") if row["round"] == "1" and "steady" in row["scenario"]]
    assert "".join(turns[:4]) in ("ABAB", "BABA")
    assert list(verdicts(home.json(f"{BOTH} --runs 1 --filter ^st"))) == ["steady"]
    assert "no benchmark that all sides have matches 'x'" in home.refused(f"{BOTH} --filter x")


def test_each_block_has_a_fresh_process_that_serves_all_benchmarks(home):
    log = "import os\ndef log(name):\n    with open('log', 'a') as f: print(os.getpid(), name, file=f)\n"
    sides(home, log + "def bench_a(): log('a')\ndef bench_b(): log('b')\n")
    home.run(f"{BOTH} --runs 5")
    served = {}
    for line in (home / "new/log").read_text().splitlines():
        served.setdefault(line.split()[0], set()).add(line.split()[1])
    assert list(served.values()) == [{"a", "b"}] * 6


def test_a_relative_import_path_is_each_sides_own(home):
    sides(home, "import work\ndef bench_it(): work.do()")
    for side in ("old", "new"):
        home.write(f"{side}/lib/work.py", f"def do():\n    with open('log', 'w') as f: f.write('{side}')")
    home.run(f"{BOTH} --runs 3 --env PYTHONPATH=lib")
    assert [(home / f"{side}/log").read_text() for side in ("old", "new")] == ["old", "new"]


def test_one_that_fails_is_void_by_itself(home):
    sides(
        home,
        "def bench_fine(): pass\ndef bench_bad(): 1 / N\ndef bench_dies(): die()",
        "N = 1\ndie = int",
        "N = 0\nimport os\ndie = os.abort",
    )
    report = home.json(f"{BOTH} --runs 3 -o r", status=1)
    assert verdicts(report) == {"fine": "unresolved", "bad": "void", "dies": "void"}
    assert report["comparisons"][0]["blocks"] == 3
    assert "bad is void, as new failed" in report["remarks"] and "ZeroDivisionError" in report["remarks"]


def test_rare_slow_calls_are_not_hidden_by_the_median(home):
    for name, time in (("steady", "1000"), ("gambler", "9000 if n % 5 == 0 else 700")):
        home.scripted(name, time)
    (pair,) = home.json("compare steady gambler --rule median-10 --runs 30")["comparisons"]
    assert pair["verdict"] == "slower" and pair["by_total"] and pair["total_ratio"] == pytest.approx(2.36)


@pytest.mark.parametrize("sleeps, verdict", [(0, "faster"), (1, "slower")])
def test_time_off_the_cpu_is_a_stall_only_if_the_function_slept(home, sleeps, verdict):
    home.scripted("steady", "1000")
    home.scripted("waiter", f'f"done\\twall_ns={{9000 if n % 5 == 0 else 700}}\\tcpu_ns=700\\tsleeps={sleeps}"')
    (pair,) = home.json("compare steady waiter --rule median-10 --runs 30")["comparisons"]
    assert pair["verdict"] == verdict


def test_a_function_tells_whether_it_slept(home):
    home.write("bench.py", "import time\ndef bench_dozes(): time.sleep(0.001)\ndef bench_works(): return 1\n")
    home.run(f"run bench.py {SMALL} {PYTHON} -o r")
    slept = {(row["scenario"], float(row["sleeps"]) > 0) for row in home.rows("r")}
    assert ("works", False) in slept and ("dozes", True) in slept and ("dozes", False) not in slept


def test_two_functions_of_one_file(home):
    home.write("bench.py", SLEEPS + "PAUSE = 0.05")
    report = home.json(f"compare bench.py::steady bench.py::bench_changed --runs 12 --observations 2 {PYTHON}")
    assert report["answer"].startswith("bench_changed is") and report["comparisons"][0]["verdict"] == "slower"
    assert (
        "defines no bench_lost() or lost()"
        in home.run(f"compare bench.py::steady bench.py::lost {PYTHON}", status=1).stderr
    )
    assert "::NAME" in home.refused(f"compare bench.py bench.py::steady {PYTHON}")


def test_run_takes_a_suite(home):
    home.write("bench.py", SLEEPS + "PAUSE = 0")
    home.run(f"run bench.py {SMALL} {PYTHON} -o r")
    assert sorted(row["scenario"] for row in home.table("dispersion", "r")) == ["changed", "steady"]


def test_sides_that_cannot_live_together_run_apart(home):
    lock = (
        "import fcntl, os\nheld = os.open('../lock', os.O_RDONLY)\nfcntl.flock(held, fcntl.LOCK_EX | fcntl.LOCK_NB)\n"
    )
    home.write("lock", "")
    sides(home, lock + "def bench_it(): pass")
    report = home.json(f"{BOTH} --runs 2")
    assert report["comparisons"][0]["blocks"] == 2 and "would not start beside it" in report["remarks"]


def test_the_side_that_waits_is_kept_from_running(home):
    spinning = """\
import threading, os, time
threading.Thread(target=lambda: [None for _ in iter(int, 1) if False], daemon=True).start()
SIDE = os.path.basename(os.getcwd())
def bench_it():
    with open("pid", "w") as f: f.write(str(os.getpid()))
    time.sleep(0.05)
    other = "../" + {"old": "new", "new": "old"}[SIDE] + "/pid"
    if os.path.exists(other) and os.path.exists(path := f"/proc/{open(other).read()}/stat"):
        with open("../states", "a") as f: f.write(open(path).read().rpartition(")")[2].split()[0])
"""
    sides(home, spinning)
    home.run(f"{BOTH} --runs 2")
    assert set((home / "states").read_text()) == {"T"} and not home.processes()


def test_a_stopped_suite_resumes_and_leaves_nothing(home):
    sides(home, SLEEPS, "PAUSE = 0.01", "PAUSE = 0.01")
    process = home.start(f"{BOTH} --runs 8 -o r")
    wait_until(lambda: len(home.blocks_done("r")) > 4)
    process.kill()
    process.communicate()
    wait_until(lambda: not home.processes())
    assert [pair["blocks"] for pair in home.json("compare --resume r --yes")["comparisons"]] == [8, 8]


C_SUITE = """\
#include <noisefloor.h>
static unsigned chain(unsigned x, int steps) { while (steps--) { x = x * 5 + 1; noisefloor_forget(x); } return x; }
NOISEFLOOR_BENCH(steady) { NOISEFLOOR_LOOP { noisefloor_keep(chain(1, 10)); } }
NOISEFLOOR_BENCH(changed) { NOISEFLOOR_LOOP { noisefloor_keep(chain(1, STEPS)); } }
#ifdef MISTAKES
NOISEFLOOR_BENCH(loopless) { }
NOISEFLOOR_BENCH(crashes) { NOISEFLOOR_LOOP { abort(); } }
#endif
NOISEFLOOR_MAIN
"""


def build(home, line):
    subprocess.run(line, shell=True, cwd=home.path, check=True)


def build_c(home, name, flags, compiler="cc -std=c99"):
    home.write("suite.c", C_SUITE)
    build(home, f"{compiler} -O2 -Wall -Wextra -pedantic -Werror -I{SOURCE}/kernels {flags} suite.c -o {name}")


def test_a_c_suite(home, needs):
    needs(shutil.which("c++"), "a C++ compiler")
    build_c(home, "old", "-DSTEPS=100")
    build_c(home, "new", "-DSTEPS=5000", "c++ -x c++")
    assert verdicts(home.json("compare --harness c ./old ./new --runs 60"))["changed"] == "slower"
    assert home.json("compare --harness c ./new::steady ./new::changed --runs 60")["answer"].startswith("changed is")
    alone = subprocess.run([home / "old", "ste"], capture_output=True, text=True, check=True).stdout.split()
    assert alone[0] == "steady" and float(alone[1]) > 0 and alone[2:] == ["ns"]
    assert "give noisefloor --harness c" in home.run("compare ./old ./new", status=1).stderr


def test_mistakes_in_a_c_suite(home):
    build_c(home, "suite", "-DSTEPS=1 -DMISTAKES")
    report = home.json("compare --harness c ./suite ./suite --runs 2", status=1)
    assert [name for name, verdict in verdicts(report).items() if verdict == "void"] == ["loopless", "crashes"]
    assert all(cause in report["remarks"] for cause in ("no NOISEFLOOR_LOOP", "signal 6"))
    assert "for the loop" in report["remarks"]
    assert "without an answer" in home.run("compare --harness c /bin/true /bin/true", status=1).stderr


GO_SUITE = """\
package suite
import ("os"; "testing")
var kept []byte
func BenchmarkMake(b *testing.B) {
    more := os.Getenv("MORE") == "1"
    for i := 0; i < b.N; i++ { kept = make([]byte, 64); if more { kept = make([]byte, 6400) } }
}
func BenchmarkMakeNot(b *testing.B) {
    for _, name := range []string{"a b", "n=1-2"} {
        b.Run(name, func(b *testing.B) { for i := 0; i < b.N; i++ { kept = nil } })
    }
}
func BenchmarkSkipped(b *testing.B) { b.Skip() }
func TestNever(t *testing.T) { t.Fail() }
"""


def test_go(home, needs):
    needs(shutil.which("go"), "Go")
    build(home, f"GOCACHE={home / 'cache'} go test -c -o suite {home.write('suite_test.go', GO_SUITE)}")
    report = home.json("compare --harness go ./suite --env MORE=0 --env MORE=1 --runs 20")
    assert list(verdicts(report)) == ["BenchmarkMake", "BenchmarkMakeNot/a_b", "BenchmarkMakeNot/n=1-2"]
    first = report["allocations"][0]
    assert (first["verdict"], first["baseline_median"], first["variant_median"]) == ("slower", 1, 2)
    assert (
        "--harness go"
        in home.run("compare", *["./suite -test.run=x -test.bench=Make -test.benchtime=1ms"] * 2, status=1).stderr
    )


GBENCH_SUITE = """\
#include <benchmark/benchmark.h>
static void told(benchmark::State &state) {
    for (auto _ : state) state.SetIterationTime(atof(getenv("SECONDS_EACH")) * state.range(0));
}
BENCHMARK(told)->Arg(1)->Arg(10)->UseManualTime()->Unit(benchmark::kMillisecond);
static void broken(benchmark::State &state) { state.SkipWithError("no such device"); }
BENCHMARK(broken);
BENCHMARK_MAIN();
"""


def test_google_benchmark(home, needs):
    needs(shutil.which("c++") and subprocess.run(["pkg-config", "benchmark"]).returncode == 0, "Google Benchmark")
    build(home, f"c++ {home.write('suite.cc', GBENCH_SUITE)} -lbenchmark -o suite")
    report = home.json(
        "compare --harness gbench ./suite --env SECONDS_EACH=0.001 --env SECONDS_EACH=0.002 --runs 14", status=1
    )
    assert verdicts(report) == {"told/1/manual_time": "slower", "told/10/manual_time": "slower", "broken": "void"}
    assert report["comparisons"][1]["baseline_median"] == pytest.approx(1e7) and "no such device" in report["remarks"]
    assert "--harness gbench" in home.run("compare ./suite ./suite --env SECONDS_EACH=1", status=1).stderr


def test_pytest_benchmark(home, needs):
    needs(subprocess.run([sys.executable, "-c", "import pytest_benchmark"]).returncode == 0, "pytest-benchmark")
    home.write(
        "test_it.py", "import time\ndef test_nap(benchmark): benchmark.pedantic(time.sleep, (0.01,), rounds=3)\n"
    )
    command = f"{sys.executable} -m pytest -q -p no:cacheprovider --benchmark-json=r.json"
    (pair,) = home.json("compare --results r.json --runs 1", command, command)["comparisons"]
    assert "test_nap" in pair["group"] and pair["baseline_median"] >= 1e7


def test_a_suite_that_is_run_as_a_script_is_refused(home):
    home.write("bench.py", "import os\nDATA = list(range(9))\ndef bench_sum():\n    return sum(DATA)\n")
    command = f"'{sys.executable} bench.py'"
    assert "never calls its functions" in home.run(f"compare {command} {command}", status=1).stderr
    home.write("bench.py", "def bench_sum():\n    return 1\nif __name__ == '__main__':\n    bench_sum()\n")
    home.run(f"compare {command} {command} --runs 1")


def test_a_go_test_binary_needs_its_harness(home):
    shutil.copy("/bin/true", home / "p.test")
    assert "give --harness go" in home.run("compare ./p.test ./p.test", status=1).stderr


def test_a_file_here_does_not_stand_in_for_those_of_the_folders(home):
    sides(home, "def bench_one(): pass", new="# changed")
    home.write("bench.py", "def bench_one(): pass")
    assert "old/bench.py new/bench.py" in home.run(f"{BOTH} --runs 1", status=1).stderr
