"""A record describes itself: columns by name, typed fields, and no need of any configuration."""

import csv
import shutil
import subprocess

import pytest
from harness import FIXTURES, SMALL

FILES = "attempts", "blocks", "events"


def copy_of(home, fixture):
    shutil.copytree(FIXTURES / fixture, home / "r", copy_function=shutil.copyfile)
    (home / "r").chmod(0o755)


def rewrite(home, file, change_columns=list, change_rows=list):
    rows = home.rows("r", file)
    with open(home / f"r/{file}.csv", "w", newline="") as out:
        writer = csv.DictWriter(out, change_columns(rows[0]), restval="mine", extrasaction="ignore")
        writer.writeheader()
        writer.writerows(change_rows(rows))


def shuffle_columns(home):
    for file in FILES:
        rewrite(home, file, lambda columns: ["my notes", *reversed(columns)])


def ending(home, record="r"):
    last = home.rows(record, "events")[-1]
    return last["event"], last["cause"]


def git(home, folder, line):
    command = f"git -c user.name=test -c user.email=test@example.org {line}"
    return subprocess.run(command, shell=True, cwd=home / folder, check=True, capture_output=True, text=True).stdout


def test_format_2_always_opens(home):
    rows = home.table("coverage", FIXTURES / "format-2")
    assert [(row["scenario"], row["accepted"]) for row in rows] == [("nap-0.001", 18), ("nap-0.002", 18)]
    for design, blocks in (("fixed", 24), ("sequential", 60)):
        result = home.json("compare --from", FIXTURES / f"format-2-{design}")
        pair = result["comparisons"][0]
        assert (result["design"], pair["verdict"], pair["blocks"]) == (design, "faster", blocks)


@pytest.mark.parametrize("fixture", ["format-1-sequential", "format-2-sequential", "format-2-fixed"])
def test_columns_are_found_by_name(home, fixture):
    copy_of(home, fixture)
    before = home.json("compare --from r")
    shuffle_columns(home)
    assert home.json("compare --from r") == before


def test_a_resume_writes_in_the_columns_that_the_files_have(home):
    home.run(f"run 'echo \"a,b\"' {SMALL} -o r")
    rewrite(home, "blocks", change_rows=lambda rows: rows[:-1])
    shuffle_columns(home)
    home.run("run --resume r --yes")
    last = home.rows("r")[-1]
    assert (last["my notes"], last["pass"], last["scenario"]) == ("", "2", 'echo "a,b"')
    assert home.table("coverage", "r")[0]["accepted"] == 6


def test_a_covariate_may_be_missing_but_not_a_time(home):
    copy_of(home, "format-2")
    before = home.table("claims", "r")
    rewrite(home, "attempts", lambda columns: [name for name in columns if name != "steal"])
    assert home.table("claims", "r") == before
    rewrite(home, "attempts", lambda columns: [name for name in columns if name != "wall_ns"])
    assert "attempts.csv:1: this header lacks the column 'wall_ns'" in home.refused("audit r")


def test_rounds_and_positions_are_also_in_the_old_columns(home):
    home.run("compare true true --fixed -o r")
    rows = home.rows("r") + home.rows("r", "blocks")
    assert all((row["round"], row["position"]) == (row["execution"], row["session"]) for row in rows)
    assert {row["position"] for row in rows} == {"1", "2", "3"}


@pytest.mark.parametrize("fixture", ["format-1-sequential", "format-2-sequential"])
@pytest.mark.parametrize("method", ["compare: {alpha: 40%, stall: 1, precision: 0.001%, rule: min-3}", "{broken"])
def test_no_configuration_is_consulted(home, fixture, method):
    lines = f"compare --from {FIXTURES / fixture}", f"claim {FIXTURES / fixture}"
    before = [home.json(line) for line in lines]
    home.conf("method", method)
    home.conf("conditions/paired", "{broken")
    assert [home.json(line) for line in lines] == before


def test_no_default_stands_in_for_a_recorded_rule(home):
    copy_of(home, "format-2-sequential")
    home.write("r/manifest.yaml", (home / "r/manifest.yaml").read_text().replace("    alpha: 5%\n", ""))
    assert "manifest.yaml: the comparison lacks its 'alpha'" in home.refused("compare --from r")


@pytest.mark.parametrize(
    "line,expected",
    [
        (f"run true {SMALL}", ("finished", "complete")),
        ("compare true true --fixed", ("finished", "complete")),
        ("compare {quick} {slow}", ("finished", "settled")),
        ("compare {quick} {slow} --precision 0.001% --max-time 2s", ("finished", "out-of-time")),
        ("compare true false", ("failed", "failure")),
        ("compare true 'sleep 100' --timeout 0.5", ("failed", "timeout")),
    ],
)
def test_the_reason_for_ending_is_a_field(home, line, expected):
    home.conf("method", "compare: {hang: 1e9, stall: 1e6}")
    quick, slow = home.variant("quick", "1000 + n % 7"), home.variant("slow", "2000 + n % 5")
    home.run(line.format(quick=quick, slow=slow), "-o", "r", status=None)
    assert ending(home) == expected


def test_a_comparison_cut_evenly_is_noticed(home):
    copy_of(home, "format-2-sequential")
    for file in FILES[:2]:
        rewrite(home, file, change_rows=lambda rows: [row for row in rows if int(row["round"]) <= 50])
    assert "missing 20 of the 120 runs" in home.run("compare --from r").stderr


def test_parameters_are_recorded_and_survive_a_repeat(home):
    home.conf("scenarios/say", "command: echo {word}\nparameters: {word: [a, b]}")
    home.run(f"run say {SMALL} -o r")
    home.run("run --preset r/manifest.yaml -o again")
    assert "    values:\n      word: b\n" in (home / "again/manifest.yaml").read_text()
    assert [row["blocks"] for row in home.table("coverage", "r again")] == [4, 4]


def test_two_checkouts_run_the_same_benchmark_but_are_not_pooled(home):
    home.write("old/data", "1\n")
    git(home, "old", "init")
    git(home, "old", "add data")
    git(home, "old", "commit -m first")
    git(home, ".", "clone old new")
    for checkout in ("old", "new"):
        home.run(f"run 'cat data' {SMALL} --dir {checkout} -o {checkout}-record")
    notes = {row["kind"]: row["value"] for row in home.rows("new-record", "events") if row["subject"] == "new"}
    assert notes == {"commit": git(home, "new", "rev-parse HEAD").strip(), "changes": "clean"}
    assert "'cat data #2' ran in another folder" in home.run("audit old-record new-record").stderr
    assert "throughput" in home.run("claim --baseline old-record --candidate new-record").stdout
    git(home, "old", "commit --allow-empty -m second")
    home.run(f"run 'cat data' {SMALL} --dir old -o later-record")
    assert "ran another commit" in home.run("audit old-record later-record").stderr


def test_a_suite_is_recorded_as_groups(home):
    home.conf("presets/two", "scenarios: [{name: a, command: 'true'}, {name: b, command: 'true'}]")
    home.run("compare --preset two --env X=1 --env X=2 --fixed -o r")
    assert "  groups:\n  - name: a\n    variants:\n    - 'A: a'\n" in (home / "r/manifest.yaml").read_text()
    again = home.json("compare --preset r/manifest.yaml")["comparisons"]
    assert [(pair["group"], pair["variant"]) for pair in again if pair["declared"]] == [("a", "X=2"), ("b", "X=2")]
