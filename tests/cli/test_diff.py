"""What changed between saved results."""

import json
import random

import pytest
from harness import FIXTURES, SMALL, rows_of

SUITE = {f"B{i}": 100.0 * (i + 1) for i in range(12)}


def go_file(home, name, times, cpu="some CPU", count=10, offset=0.01, tail=lambda benchmark: ""):
    """One process: each benchmark has an offset of its own, and less noise within."""
    draw = random.Random(name).gauss
    lines = ["goos: linux", "pkg: p", f"cpu: {cpu}"]
    for benchmark, time in times.items():
        level = time * (1 + draw(0, offset))
        lines += [
            f"Benchmark{benchmark} 100 {level * (1 + draw(0, 0.002)):.2f} ns/op {tail(benchmark)}" for _ in range(count)
        ]
    return home.write(name, "\n".join(lines) + "\n")


def diff(home, line, **options):
    rows = rows_of(home.run(f"diff {line} --format csv", **options).stdout)
    return {(row["scenario"].removeprefix("p.Benchmark"), row["metric"]): row for row in rows}


def changed(rows):
    return {key: row["verdict"] for key, row in rows.items() if row["verdict"] not in ("unchanged", "suspect")}


def test_one_file_a_side_has_the_suite_for_its_control(home):
    go_file(home, "old.txt", {**SUITE, "Gone": 5})
    go_file(home, "new.txt", {**SUITE, "B3": 520, "B5": 300, "Fresh": 5})
    rows = diff(home, "old.txt new.txt --require not-slower --margin 2%", status=3)
    assert changed(rows) == {
        ("B3", "wall"): "slower",
        ("B5", "wall"): "faster",
        ("Gone", "wall"): "removed",
        ("Fresh", "wall"): "added",
    }
    row = rows["B3", "wall"]
    assert row["basis"] == "suite" and float(row["low"]) < 1.3 < float(row["high"])
    text = home.run("diff old.txt new.txt").stdout
    assert text.startswith("1 of 12 benchmarks is slower: p.BenchmarkB3 (+") and len(text.splitlines()) < 22
    assert "Added: p.BenchmarkFresh." in text and "Geometric mean" in text and "--harness go" in text


def test_folders_of_runs_are_blocks(home):
    for run in range(5):
        go_file(home, f"old/{run}.txt", SUITE)
        go_file(home, f"new/{run}.txt", {**SUITE, "B3": 440})
    home.write("old/README.md", "notes")
    rows = diff(home, "old new")
    assert changed(rows) == {("B3", "wall"): "slower"} and rows["B3", "wall"]["basis"] == "blocks"
    assert diff(home, "--baseline old/0.txt old/[1-4].txt --candidate new") == rows
    assert changed(diff(home, "old new --margin 15% --require not-slower")) == {}
    assert diff(home, "old new/0.txt")["B3", "wall"]["basis"] == "blocks"
    assert "--baseline OLD" in home.refused("diff old/0.txt old/1.txt new/0.txt")
    assert "in both" in home.refused("diff old old/0.txt")


def test_a_few_benchmarks_in_one_process_are_only_suspect(home):
    go_file(home, "old.txt", {"A": 100})
    go_file(home, "new.txt", {"A": 130})
    (row,) = diff(home, "old.txt new.txt --require not-slower --margin 1%", status=4).values()
    assert (row["verdict"], row["basis"]) == ("suspect", "run")
    home.run("diff new.txt old.txt --require not-slower --margin 1%")
    assert "very same samples" in home.run("diff old.txt old.txt").stdout


def test_a_whole_suite_that_moves_may_be_the_machine(home):
    go_file(home, "old.txt", SUITE, offset=0)
    go_file(home, "new.txt", {name: 1.3 * time for name, time in SUITE.items()}, offset=0)
    report = home.json("diff old.txt new.txt --require not-slower --margin 1%", status=4)
    assert "may be the machine" in report["answer"] and {row["verdict"] for row in report["changes"]} == {"suspect"}
    assert report["geometric_mean"] == pytest.approx(1.3, rel=0.02)


def test_another_machine_is_in_the_headline_and_confirms_only_counts(home):
    go_file(home, "old.txt", SUITE, tail=lambda name: "0 B/op 0 allocs/op")
    go_file(
        home, "new.txt", {**SUITE, "B3": 800}, "another CPU", tail=lambda name: f"0 B/op {int(name == 'B1')} allocs/op"
    )
    assert changed(diff(home, "old.txt new.txt")) == {("B1", "allocations"): "slower"}
    assert home.run("diff old.txt new.txt").stdout.startswith("The machines differ (some CPU; another CPU)")


def test_counts_and_rates_have_their_own_directions(home):
    def tail(times, allocations):
        return lambda name: (
            f"{1e6 / times[name]:.2f} MB/s {20 + 4 * allocations} B/op {allocations} allocs/op" if name == "B0" else ""
        )

    faster = {**SUITE, "B0": 50}
    go_file(home, "old.txt", SUITE, offset=0, tail=tail(SUITE, 2))
    go_file(home, "new.txt", faster, offset=0, tail=tail(faster, 3))
    rows = diff(home, "old.txt new.txt --require not-slower --margin 1%", status=3)
    assert changed(rows) == {
        ("B0", "wall"): "faster",
        ("B0", "bandwidth"): "faster",
        ("B0", "allocations"): "slower",
        ("B0", "allocated"): "slower",
    }
    assert float(rows["B0", "bandwidth"]["estimate"]) == pytest.approx(2, rel=0.01)
    assert float(rows["B0", "bandwidth"]["old"]) == pytest.approx(10, rel=0.01)
    assert rows["B0", "allocations"]["basis"] == "exact"
    assert "is worse in allocations (2 to 3)" in home.run("diff old.txt new.txt").stdout
    home.run("diff old.txt new.txt --metric wall --require not-slower --margin 1%")


def test_a_benchmark_that_now_fails_meets_no_requirement(home):
    go_file(home, "old.txt", SUITE, offset=0)
    go_file(home, "new.txt", {name: time for name, time in SUITE.items() if name != "B2"}, offset=0)
    home.write("new.txt", (home / "new.txt").read_text() + "--- FAIL: BenchmarkB2\n")
    assert "p.BenchmarkB2 failed" in home.run("diff old.txt new.txt --require not-slower --margin 5%", status=1).stdout


def gbench_aggregates(times):
    rows = [
        {
            "name": f"{name}_{kind}",
            "run_name": name,
            "run_type": "aggregate",
            "real_time": time * scale,
            "cpu_time": time,
            "time_unit": "ns",
        }
        for name, time in times.items()
        for kind, scale in (("mean", 3), ("median", 1), ("stddev", 0.1), ("cv", 0.01))
    ]
    return json.dumps({"context": {}, "benchmarks": rows})


def lines(header, row):
    return lambda times: header + "\n" + "".join(row(name, time) + "\n" for name, time in times.items()) + "\n"


AGGREGATES = {
    "pytest": lambda times: json.dumps(
        {"benchmarks": [{"name": name, "stats": {"median": time / 1e9, "mean": 1}} for name, time in times.items()]}
    ),
    "gbench": gbench_aggregates,
    "jmh": lambda times: json.dumps(
        [{"benchmark": name, "primaryMetric": {"score": time, "scoreUnit": "ns/op"}} for name, time in times.items()]
    ),
    "jmh-csv": lines(
        '"Benchmark","Mode","Threads","Samples","Score","Score Error (99.9%)","Unit","Param: n"',
        lambda name, time: f'"{name}","avgt",1,5,"{time:.3f}",0.1,"ns/op",'.replace(".", ",", 1),
    ),
    "hyperfine-csv": lines(
        "command,mean,stddev,median,user,system,min,max", lambda name, time: f"{name},9,1,{time / 1e9},0,0,0,0"
    ),
    "benchmarkdotnet-csv": lines("Method;Job;Mean;Error", lambda name, time: f"{name};Default;{time:,.1f} ns;1 ns"),
}


@pytest.mark.parametrize("tool", AGGREGATES)
def test_one_number_is_a_block(home, tool):
    home.write("old", AGGREGATES[tool](SUITE))
    home.write("new", AGGREGATES[tool]({**SUITE, "B11": 1800}))
    first, *others = diff(home, "old new").values()
    assert first["scenario"].startswith("B11") and first["verdict"] == "slower"
    assert (float(first["old"]), float(first["new"])) == pytest.approx((1200, 1800))
    assert [row["verdict"] for row in others] == ["unchanged"] * 11
    assert "aggregates" in home.refused("audit old")


def test_more_throughput_is_faster(home):
    for name, score in (("old", 100), ("new", 150)):
        forks = [[score + fork] * 3 for fork in range(4)]
        home.write(
            name,
            json.dumps(
                [{"benchmark": "b", "mode": "thrpt", "primaryMetric": {"scoreUnit": "ops/s", "rawData": forks}}]
            ),
        )
    (row,) = diff(home, "old new --require not-slower --margin 1%").values()
    assert (row["metric"], row["verdict"]) == ("throughput", "faster") and 1.4 < float(row["low"]) < float(
        row["high"]
    ) < 1.6


def test_records(home):
    for record, time in (("old", 1000), ("new", 1500)):
        home.run(f"run {home.variant('job', time)} {SMALL} --executions 4 -o {record}")
    assert changed(diff(home, "old new")) == {("job", "wall"): "slower"}


@pytest.mark.parametrize("file", sorted(path.name for path in (FIXTURES / "peers").iterdir()))
def test_every_format_against_itself(home, file):
    assert not changed(diff(home, f"{FIXTURES}/peers/{file} {FIXTURES}/peers/{file}"))


def test_mistakes(home):
    go_file(home, "a.txt", {"A": 1, "B": 1})
    go_file(home, "b.txt", {"C": 1, "D": 1})
    for run in range(2):
        home.write(
            f"mixed/{run}.txt", f"commit: {run}\n" + (home / go_file(home, f"{run}.txt", {"A": 1, "B": 1})).read_text()
        )
    (home / "empty").mkdir()
    for line, cause in (
        ("a.txt b.txt", "no benchmark in common"),
        ("a.txt mixed", "several versions"),
        ("a.txt empty", "holds no records or files"),
        ("a.txt lost.txt", "lost.txt: No such file"),
        ("a.txt a.txt --require not-slower", "explicit margin"),
        ("a.txt a.txt --require faster --margin 1%", "only be required to be not-slower"),
        ("a.txt a.txt --metric memory", "with peak memory"),
    ):
        assert cause in home.refused(f"diff {line}")


def test_other_commands_point_here_and_every_format_is_written(home):
    go_file(home, "old.txt", SUITE)
    go_file(home, "new.txt", {**SUITE, "B3": 520})
    assert "noisefloor diff old.txt new.txt" in home.run("claim --baseline old.txt --candidate new.txt").stderr
    home.run("diff old.txt new.txt --export d.html --export d.md")
    assert "B3" in (home / "d.html").read_text() and "| slower |" in (home / "d.md").read_text()


def test_a_tools_csv_as_a_spreadsheet_saves_it(home):
    home.write("old", '"Benchmark","Mode","Samples","Score","Unit","Param: size"\n"a","avgt",5,1234.5,"us/op",1\n')
    home.write("new", '" BENCHMARK ",MODE,SAMPLES," SCORE",UNIT,PARAM: size\n" a "," avgt",5,"1.234,5",us/op,1\n')
    (row,) = home.json("diff old new")["changes"]
    assert (row["scenario"], row["old"], row["new"]) == ("a size=1 avgt", 1234500, 1234500)
    for row, cause in (
        ('a,1,0,"1,234",1', "may start decimals"),
        ("Total,1,0,1,1", "a summary"),
        (",1,0,1,1", "is empty"),
    ):
        assert cause in home.refused("diff old", home.write("new", f"command,mean,stddev,median,user\n{row}\n"))


@pytest.mark.parametrize("ending", ["panic: boom\n\ngoroutine 7 [running]:\n", "exit status 2\nFAIL\tex/p\t1.2s\n"])
def test_a_go_run_that_broke_off_meets_no_requirement(home, ending):
    start = "goos: linux\npkg: ex/p\nBenchmarkA 1 100 ns/op\n"
    home.write("old.txt", start + "BenchmarkB 1 100 ns/op\nPASS\n")
    home.write("new.txt", start + ending)
    assert "ex/p failed." in home.run("diff old.txt new.txt --require not-slower --margin 5%", status=1).stdout


def test_the_only_benchmarks_of_two_tools_are_no_pair(home):
    home.write("go.txt", "BenchmarkA 1 100 ns/op\n")
    for name in ("app", "tool"):
        home.write(f"{name}.json", json.dumps({"results": [{"command": name, "times": [1, len(name)]}]}))
    assert "no benchmark in common" in home.refused("diff go.txt app.json")
    assert "The old one is app." in home.run("diff app.json tool.json").stdout
