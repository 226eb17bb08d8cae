"""Different software is never pooled, and repeats of the same software always are."""

import json
import shutil

import pytest
from harness import FIXTURES, rows_of


def pyperf(software, times, day):
    metadata = {"python_version": software, "boot_time": f"day {day}", "load_avg_1min": day, "loops": day}
    return json.dumps({"metadata": metadata, "benchmarks": [{"metadata": {"name": "b"}, "runs": [{"values": times}]}]})


def pyperf_timeit(software, times, day):
    runs = [{"metadata": {"timeit_stmt": software, "uptime": day}, "values": times}]
    return json.dumps({"benchmarks": [{"metadata": {"name": "timeit"}, "runs": runs}]})


def gbench(key):
    def write(software, times, day):
        context = {key: software, "date": f"day {day}", "mhz_per_cpu": day, "load_avg": [day], "host_name": f"h{day}"}
        rows = [{"name": "b", "family_index": day, "real_time": time} for time in times]
        return json.dumps({"context": context, "benchmarks": rows})

    return write


def gbench_csv(software, times, day):
    head = f"2026-01-0{day}T00:00:00\nRunning {software}\nRun on (2 X {day} MHz CPU s)\nLoad Average: {day}, 1, 1\n"
    return head + "name,iterations,real_time,time_unit,error_occurred\n" + "".join(f"b,9,{t},ns,\n" for t in times)


def jmh(key):
    def write(software, times, day):
        metric = {"scoreUnit": "ns/op", "rawData": [times]}
        return json.dumps([{"benchmark": "b", key: software, "warmupIterations": day, "primaryMetric": metric}])

    return write


def go(software, times, day):
    head = f"commit: {software}\ndate: day {day}\ngo: downloading x v{day}\ngoos: linux\npkg: p\n"
    return head + "".join(f"BenchmarkB-2 \t100\t{time} ns/op\n" for time in times)


def pytest_benchmark(software, times, day):
    benchmarks = [{"name": "b", "stats": {"data": times}}]
    return json.dumps({"commit_info": {"id": software}, "datetime": f"day {day}", "benchmarks": benchmarks})


def hyperfine_2(software, times, day):
    runs = [{"time_wall_clock": {"value": time, "unit": "second"}} for time in times]
    return json.dumps({"results": [{"name": "b", "command": software, "measurements": runs}]})


def benchmarkdotnet(software, times, day):
    rows = [{"IterationMode": "Workload", "IterationStage": "Result", "Operations": 1, "Nanoseconds": t} for t in times]
    job = f"B.b: Job-ABCDE{'FGHIJ'[day]}(Runtime={software})"
    return json.dumps({"Benchmarks": [{"FullName": "B.b", "DisplayInfo": job, "Measurements": rows}]})


def plain_csv(software, times, day):
    return "name,Commit,build date,wall_ns\n" + "".join(f"b,{software},day {day},{time}\n" for time in times)


WRITERS = [pyperf, pyperf_timeit, gbench_csv, go, pytest_benchmark, hyperfine_2, benchmarkdotnet, plain_csv]
WRITERS += [gbench(key) for key in ("executable", "library_version", "library_build_type", "compiler")]
WRITERS += [jmh(key) for key in ("jdkVersion", "jvmArgs")]


def blocks_by_name(home, line):
    return [(row["scenario"], row["blocks"]) for row in home.table("coverage", line)]


def means(home, line):
    return {row["scenario"]: row["mean"] for row in home.table("dispersion", line)}


@pytest.mark.parametrize("write", WRITERS)
def test_every_format_keeps_its_software_apart(home, write):
    home.write("old1", write("v-old", [99, 101], 1))
    home.write("old2", write("v-old", [98, 102], 2))
    home.write("new", write("v-new", [149, 151], 3))
    (name, blocks), other = blocks_by_name(home, "old1 new old2")
    assert (blocks, other) == (2, (f"{name} #2", 1))
    assert "v-new" in home.run("audit old1 new").stderr
    (claim,) = home.json("claim --baseline old1 old2 --candidate new")
    assert claim["ratio"] == pytest.approx(1.5)


@pytest.mark.parametrize("write", [go, gbench_csv])
def test_joined_files_find_their_software_in_any_order(home, write):
    home.write("a", write("old", [99, 101], 1) + write("new", [149, 151], 2))
    home.write("b", write("new", [148, 152], 3) + write("old", [98, 102], 4))
    assert list(means(home, "a b").values()) == [100, 150]
    assert home.run("audit a b").stderr.count("not pooled") == 1
    assert [claim["ratio"] for claim in home.json("claim --baseline a --candidate b")] == pytest.approx([1, 1])


def test_a_go_setting_holds_from_its_line_on(home):
    home.write("in", "".join(f"{line}\nBenchmarkA 1 {time} ns/op\n" for line, time in [("gc: on", 5), ("gc: off", 3)]))
    assert means(home, "in") == {"BenchmarkA": 5, "BenchmarkA #2": 3}


def hyperfine(*results):
    return json.dumps({"results": [{"command": c, "parameters": p, "times": [t, t]} for c, p, t in results]})


def test_a_name_carries_the_parameters_that_it_does_not_show(home):
    old, new = ("./app -j4 10", {"rev": "old", "jobs": "4", "n": "1"}, 1), ("./app", {"rev": "new"}, 2)
    home.write("a", hyperfine(old, new))
    home.write("b", hyperfine(new, old))
    assert means(home, "a b") == {"./app -j4 10 n=1 rev=old": 1e9, "./app rev=new": 2e9}


def test_values_that_a_name_shows_by_chance_are_not_crossed(home):
    one, two = ("cmp 1 2", {"n": "1"}, 1), ("cmp 1 2", {"n": "2"}, 2)
    home.write("a", hyperfine(one, two))
    home.write("b", hyperfine(two, one))
    assert means(home, "a b") == {"cmp 1 2": 1e9, "cmp 1 2 #2": 2e9}


def test_a_claim_matches_commands_across_a_parameter(home):
    home.write("a", hyperfine(("x", {"rev": "old"}, 1), ("y", {"rev": "old"}, 2)))
    home.write("b", hyperfine(("y", {"rev": "new"}, 6), ("x", {"rev": "new"}, 2)))
    assert [claim["ratio"] for claim in home.json("claim --baseline a --candidate b")] == pytest.approx([2, 3])


def test_parameters_of_pytest_and_of_a_table(home):
    params = {"n": 10, "kind": "small", "f": "UNSERIALIZABLE[<function f at 0x7f>]"}
    home.write("a", json.dumps({"benchmarks": [{"name": "t[small]", "params": params, "stats": {"data": [1]}}]}))
    home.write("b", "name,params,wall_ns\nsum,n=1,5\nsum,n=2,9\n")
    assert means(home, "a b") == {"t[small] n=10": 1e9, "sum / n=1": 5, "sum / n=2": 9}


@pytest.mark.parametrize(
    "rows",
    [
        [{"family_index": 1, "real_time": 900}, {"family_index": 0, "real_time": 100}] * 2,
        [{"per_family_instance_index": i, "family_index": 0, "real_time": t} for i, t in ((0, 100), (1, 900))],
        [{"repetition_index": i, "real_time": t} for t in (100, 900) for i in (0, 1)],
        [{"real_time": 100}, {"name": "a_mean", "real_time": 100}, {"real_time": 900}],
    ],
)
def test_google_benchmarks_of_one_name_stay_apart(home, rows):
    home.write("in", json.dumps({"benchmarks": [{"name": "a", **row} for row in rows]}))
    assert means(home, "in") == {"a": 100, "a #2": 900}


def test_a_criterion_folder_pools_repeats_and_parts_named_baselines(home):
    saved = {"a/10/base": 5, "a/10/new": 5, "b/10/run1": 7, "b/10/run2": 9, "c/main": 1, "c/pr": 2, "c/new": 2}
    for folder, time in saved.items():
        home.write(f"target/criterion/{folder}/sample.json", json.dumps({"iters": [1, 2], "times": [time, 2 * time]}))
    home.write("target/criterion/report/index.html", "")
    assert means(home, "target/criterion/") == {"a/10": 5, "b/10": 8, "c": 1, "c #2": 2}
    assert [blocks for _, blocks in blocks_by_name(home, "target/criterion")] == [1, 2, 1, 1]
    assert list(means(home, "target/criterion/a/10/new/sample.json target/criterion/b/10/run1/sample.json")) == [
        "a/10",
        "b/10",
    ]
    assert means(home, "target/criterion/c/main/sample.json target/criterion/c/pr/sample.json") == {"c": 1, "c #2": 2}
    assert "cargo bench --bench NAME --" in home.run("audit target/criterion").stdout
    assert "not a record" in home.refused("audit config")


def test_a_records_blocks_are_parted_by_their_versions(home):
    for record, count in (("mixed", 12), ("upgraded", -1)):
        shutil.copytree(FIXTURES / "format-1", home / record)
        (home / record).chmod(0o755)
        text = (home / record / "blocks.csv").read_text()
        home.write(f"{record}/blocks.csv", "0.3.99".join(text.rsplit("0.3.21", count)))
    whole = blocks_by_name(home, FIXTURES / "format-1")
    parted = rows_of(home.run("audit mixed --table coverage --format csv").stdout)
    assert sum(int(row["blocks"]) for row in parted if row["scenario"].endswith("#2")) == 12
    assert sum(int(row["blocks"]) for row in parted) == sum(blocks for _, blocks in whole)
    assert "OpenBLAS 0.3.99" in home.run("audit mixed").stderr
    assert blocks_by_name(home, f"{FIXTURES}/format-1 upgraded") == whole + [(f"{n} #2", b) for n, b in whole]
    claims = home.json(f"claim --baseline {FIXTURES}/format-1 --candidate upgraded")
    assert [claim["ratio"] for claim in claims] == [1] * len(whole)
