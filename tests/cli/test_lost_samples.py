"""No sample vanishes silently: it is read, or a message says that it was not."""

import json
import random
import shutil

import pytest
from harness import FIXTURES

GO = """\
commit: abc
goos: linux
pkg: p
cpu: Chip 1
BenchmarkA-2   \t     100\t  10 ns/op
BenchmarkA-2   \t     100\t  20 ns/op
loading
size: 1
BenchmarkPrint-2 \tloading
size: 100
     100\t  900 ns/op
BenchmarkPrint-2 \t5 items
size: 200
     200\t  910 ns/op\t 16 B/op
xBenchmarkBare-2 \tx     100\t  7 ns/op
BenchmarkBad-2   \t--- FAIL: BenchmarkBad-2
    a_test.go:8: no
BenchmarkBad-2   \t     100\t  3 ns/op
--- FAIL: BenchmarkSub/bad
--- FAIL: BenchmarkSub
dataset: loaded once
BenchmarkPanic-2 \t       0\t  NaN ns/op
panic: x
FAIL\tp\t0.015s
"""


def counts(home, line):
    rows = zip(home.table("coverage", line), home.table("dispersion", line))
    return {row["scenario"]: (row["blocks"], row["accepted"], row["failed"], other["mean"]) for row, other in rows}


@pytest.mark.parametrize(
    "form",
    [
        "{}",
        "\033[1;31m{}\033[0m",
        "2026-01-02T03:04:05.1234567Z {}",
        "[03:04:05] {}\r",
        "bench\tRun go test\t2026-01-02T03:04:05Z \033[32m{}\033[m",
        "#12 0.345 {}",
        "    {}",
    ],
)
def test_go_is_read_whatever_surrounds_its_results(home, form):
    (home / "in").write_text("".join(form.format(line) + "\n" for line in GO.splitlines()) * 2)
    assert counts(home, "in") == {
        "p.BenchmarkA-2": (2, 4, 0, 15),
        "p.BenchmarkPrint-2": (2, 4, 0, 905),
        "p.BenchmarkBare-2": (2, 2, 0, 7),
        "p.BenchmarkBad-2": (2, 2, 2, 3),
        "p.BenchmarkSub/bad": (2, 0, 2, None),
        "p.BenchmarkPanic-2": (2, 0, 2, None),
    }
    assert home.run("audit in").stderr.startswith("in: 6 runs failed")
    assert home.table("blocks", "in")[0]["machine"] == "Chip 1"


@pytest.mark.parametrize(
    "text,message",
    [
        (
            "BenchmarkA\nBenchmarkA 1 2 ns/op\nBenchmarkB 1 5 MB/s\nBenchmarkC\tkilled\nBenchmarkA 1 2",
            "3 Benchmark lines not read, for lack of a whole result in ns/op (the first: line 3, 'BenchmarkB')",
        ),
        ("BenchmarkA 1 2 ns/op\n  100  5 ns/op\n", "line 2, which names no benchmark"),
        ("BenchmarkA 1 2 ns/op\n--- SKIP: BenchmarkB\n", "1 run failed or skipped"),
        ("name,iterations,real_time,time_unit,error_occurred\na,1,2,ns,\na,1,2", "1 line not read"),
        (
            "name,iterations,real_time,time_unit,error_occurred\na,1,2,ns,\nb_mean,2,2,ns,\nb_stddev,2,2,ns,\n",
            "1 benchmark with only aggregates",
        ),
        (
            '{"benchmarks": [{"runs": [{"values": [1]}]}, {"metadata": {"name": "c"}, "runs": [{"warmups": []}]}]}',
            "1 benchmark without values left out ('c')",
        ),
        ((FIXTURES / "peers/gbench.json").read_text(), "2 runs failed or skipped"),
        ((FIXTURES / "peers/benchmarkdotnet.json").read_text(), "left 1 outlier out"),
    ],
    ids=lambda value: value[:24],
)
def test_what_is_left_out_is_counted_aloud(home, text, message):
    assert message in home.run("audit", home.write("in", text)).stderr


def test_pyperfs_integers_are_plain_numbers(home):
    counted = {"metadata": {"name": "count", "unit": "integer"}, "runs": [{"values": [4, 6]}]}
    home.write("in", json.dumps({"benchmarks": [{"metadata": {"name": "b"}, "runs": [{"values": [2]}]}, counted]}))
    assert counts(home, "in") == {"b": (1, 1, 0, 2e9), "count": (1, 2, 0, 5)}
    assert counts(home, "in --unit ms") == {"b": (1, 1, 0, 2e9), "count": (1, 2, 0, 5e6)}


def test_hyperfines_running_maximum_is_no_memory(home):
    assert "hyperfine 1.x saves the most" in home.refused("audit --metric memory", FIXTURES / "peers/hyperfine-1.json")
    assert home.table("dispersion", "--metric memory", FIXTURES / "peers/hyperfine-2.json")[0]["mean"] == 4


def edited(home, file, edit):
    shutil.copytree(FIXTURES / "format-1", home / "r")
    (home / "r").chmod(0o755)
    lines = (home / f"r/{file}.csv").read_text().splitlines(keepends=True)
    (home / f"r/{file}.csv").unlink()
    if edit:
        (home / f"r/{file}.csv").write_text("".join(edit(lines)))
    return "r"


def as_a_spreadsheet_saves(lines):
    return ["\ufeff"] + [line.replace("context", '"context"', 1).replace("\n", "\r\n") for line in lines]


@pytest.mark.parametrize(
    "file,edit",
    [
        ("attempts", lambda lines: lines[:1] + sorted(lines[1:], key=lambda line: line.split(",")[11])),
        ("attempts", lambda lines: lines[:1] + random.Random(1).sample(lines[1:], len(lines) - 1)),
        ("attempts", as_a_spreadsheet_saves),
        ("blocks", as_a_spreadsheet_saves),
    ],
)
def test_a_record_that_lacks_nothing_gives_the_same_result(home, file, edit):
    line = "audit --table exceedance --rule all --format csv"
    result, original = home.run(line, edited(home, file, edit)), home.run(line, FIXTURES / "format-1")
    assert (result.stdout, result.stderr) == (original.stdout, original.stderr) and "missing" not in result.stderr


@pytest.mark.parametrize(
    "file,edit,message",
    [
        ("attempts", lambda lines: lines[:-15], "r/attempts.csv is missing 15 rows of 2 blocks"),
        ("attempts", lambda lines: "".join(lines)[:-1], "r/attempts.csv:291: this last row has no newline"),
        ("attempts", None, "r/attempts.csv is missing or empty"),
        ("blocks", lambda lines: lines[:-3], "r/blocks.csv is missing the end of 2 blocks, which leaves out 24 rows"),
        ("blocks", lambda lines: lines[:-2] + lines[-1:], "r/blocks.csv is missing the start of 1 block"),
        ("blocks", lambda lines: "".join(lines)[:-1], "r/blocks.csv:50: this last row has no newline"),
        ("blocks", None, "r/blocks.csv is missing or empty"),
        ("events", None, "r/events.csv is missing or empty"),
    ],
)
def test_a_record_names_what_it_lacks(home, file, edit, message):
    assert message in home.run("audit", edited(home, file, edit)).stderr


def test_a_finished_record_knows_how_many_blocks_it_had(home):
    edited(home, "attempts", lambda lines: lines[:-12])
    home.write("r/blocks.csv", "".join((home / "r/blocks.csv").read_text().splitlines(keepends=True)[:-2]))
    assert "missing 1 of the 24 blocks" in home.run("audit r").stderr


@pytest.mark.parametrize(
    "file,edit,message",
    [
        ("attempts", lambda lines: lines + lines[-1:], "attempts.csv:292: observation 12 of block"),
        ("attempts", lambda lines: sorted(lines, reverse=True), "attempts.csv:1: the header of a record is missing"),
        ("blocks", lambda lines: lines[:1] + lines[:0:-1], "blocks.csv:3: this row is out of order"),
        ("events", lambda lines: lines[:1] + lines[:0:-1], "events.csv:3: this row is out of order"),
    ],
)
def test_rows_that_would_change_the_result_are_refused(home, file, edit, message):
    assert message in home.refused("audit", edited(home, file, edit))
