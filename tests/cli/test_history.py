"""Steps in many saved results."""

import datetime
import json
import random

import pytest
from harness import SMALL, rows_of

GATE = "--require not-slower --margin 2%"


def nights(home, level, count=30, names=("parse",), dated=True, cpus=lambda night: 2):
    """Google Benchmark's files. LEVEL gives a benchmark's time in a night."""
    draw = random.Random(1).gauss
    for night in range(1, count + 1):
        rows = [
            {"name": name, "real_time": level(name, night) * (1 + draw(0, 0.01)), "time_unit": "ns"} for name in names
        ]
        context = {"num_cpus": cpus(night), "commit": f"{night:02}" * 20}
        context.update({"date": f"2024-{1 + night // 28:02}-{1 + night % 28:02}T03:00:00+00:00"} if dated else {})
        home.write(f"nights/n{night}.json", json.dumps({"context": context, "benchmarks": rows}))


def steps(home, line="nights", **options):
    return rows_of(home.run(f"history {line} --format csv", **options).stdout)


def brief(rows):
    return [(row["scenario"], row["input"].removeprefix("nights/"), row["verdict"]) for row in rows]


def test_a_step_is_named_with_its_file_date_and_commit(home):
    nights(home, lambda name, night: 130 if name == "parse" and night >= 16 else 100, names=("parse", "print"))
    (step,) = steps(home, f"nights {GATE}")
    assert brief([step]) == [("parse", "n16.json", "slower")] and float(step["low"]) < 1.3 < float(step["high"])
    assert (step["date"], step["commit"]) == ("2024-01-17T03:00:00Z", "16" * 20)
    text = home.run("history nights").stdout
    assert text.startswith("parse became slower at n16.json: time +") and "2024-01-17  1616161" in text
    assert all(0.015 < row["floor"] < 0.05 for row in home.json("history nights")["floors"])
    home.run("history nights --export h.html --export h.md")
    assert "n16.json" in (home / "h.html").read_text() and "n16.json" in (home / "h.md").read_text()


@pytest.mark.parametrize("dated", [True, False])
def test_the_order_of_a_shells_pattern_does_no_harm(home, dated):
    nights(home, lambda name, night: 100 if night < 16 else 70, dated=dated)
    files = sorted(f"nights/n{night}.json" for night in range(1, 31))
    assert brief(steps(home, " ".join(files))) == [("parse", "n16.json", "faster")]
    backwards = " ".join(f"nights/n{night}.json" for night in range(30, 0, -1))
    assert brief(steps(home, f"{backwards} --as-given")) == [("parse", "n15.json", "slower")]


@pytest.mark.parametrize(
    "first,verdict,status",
    [(31, None, 0), (30, "suspect", 4), (29, "suspect", 4), (27, "slower", 3), (26, "slower", 3), (20, "slower", 0)],
)
def test_the_requirement_is_about_the_newest(home, first, verdict, status):
    nights(home, lambda name, night: 130 if night >= first else 100)
    assert brief(steps(home, f"nights {GATE}", status=status)) == (
        [("parse", f"n{first}.json", verdict)] if verdict else []
    )


def test_a_regression_that_was_reverted(home):
    nights(home, lambda name, night: 130 if 11 <= night < 20 else 100)
    assert brief(steps(home)) == [("parse", "n20.json", "faster"), ("parse", "n11.json", "slower")]


def test_a_slide_blames_no_file(home):
    nights(home, lambda name, night: 100 + night)
    assert [row["verdict"] for row in steps(home, f"nights {GATE}", status=4)] == ["drift"]


def test_a_step_of_the_whole_suite_is_reported_once(home):
    nights(home, lambda name, night: 100 if night < 12 else {"a": 300}.get(name, 120), names="abcdef")
    assert brief(steps(home)) == [("(the whole suite)", "n12.json", "slower"), ("a", "n12.json", "slower")]
    assert steps(home)[0]["benchmarks"] == "5"


def test_machines_are_followed_apart(home):
    nights(home, lambda name, night: 100 if night < 30 else 200, cpus=lambda night: 2 if night < 30 else 4)
    result = home.run(f"history nights {GATE}", status=1)
    assert result.stdout.startswith("No step") and "from its machine" in result.stderr


def test_a_count_changes_exactly(home):
    for night in range(7):
        home.write(f"{night}.txt", f"BenchmarkA 1 {100 + night % 2} ns/op 0 B/op {int(night == 6)} allocs/op\n")
    (step,) = steps(home, f". {GATE}", status=3)
    assert (step["metric"], step["input"], step["new"]) == ("allocations", "./6.txt", "1")


def test_one_file_may_hold_a_history(home):
    home.write("all.csv", "commit,time_ms\n" + "".join(f"c{i},{10 + i % 3 / 10 + 5 * (i >= 12)}\n" for i in range(20)))
    (step,) = steps(home, "all.csv")
    assert (step["commit"], step["verdict"]) == ("c12", "slower")


def test_with_no_input_it_takes_the_users_runs(home):
    assert "make records with" in home.refused("history")
    for run in range(7):
        home.run(f"run {home.variant('job', 1000 + run if run < 6 else 2000)} {SMALL}")
    home.run("compare job job --runs 1 --observations 1")
    assert [(row["scenario"], row["verdict"]) for row in steps(home, "")] == [("job", "suspect")]


def test_too_little_is_not_called_steady(home):
    nights(home, lambda name, night: 100 * (1 + (night > 2)), count=4)
    assert "cannot be told from noise" in home.run(f"history nights {GATE}", status=1).stdout
    assert "given twice" in home.refused("history nights nights/n1.json")
    home.write("nights/n5.json", "{")
    assert "n5.json" in home.refused("history nights")


def test_an_audit_tells_of_a_step_and_names_each_blocks_file(home):
    for night in range(30):
        times = [(1.3 if night >= 17 else 1) + (night * 7 + run) % 11 / 1000 + night / 1e6 for run in range(20)]
        home.write(f"nights/{night}.json", json.dumps({"results": [{"command": "job", "times": times}]}))
    assert home.run("audit nights").stdout.startswith("job takes a step of +29.9% at nights/17.json")
    assert [row["input"] for row in home.table("blocks", "nights")] == [f"nights/{night}.json" for night in range(30)]


@pytest.mark.parametrize("name", ["%d-%m-%Y", "%m.%d.%Y"])
def test_dates_in_names_give_the_order(home, name):
    for night in range(30):
        day = datetime.date(2024, 12, 16) + datetime.timedelta(night)
        home.write(f"nights/{day:{name}}.txt", f"BenchmarkA 1 {100 * (day.year - 2023) + night * 7 % 5} ns/op\n")
    (step,) = steps(home)
    assert (step["verdict"], step["date"]) == ("slower", "2025-01-01T00:00:00Z")


def test_dates_in_names_may_be_ambiguous(home):
    for name in ("01-02-2025", "02-01-2025"):
        home.write(f"nights/{name}.txt", "BenchmarkA 1 100 ns/op\n")
    assert "the day or the month may come first" in home.refused("history nights")
    home.run("history nights --as-given")


@pytest.mark.parametrize("text", ["", "# ex/p\nFAIL\tex/p [build failed]\n"])
def test_a_broken_night_costs_only_itself(home, text):
    nights(home, lambda name, night: 130 if night >= 16 else 100)
    home.write("nights/n7.json", text)
    said = home.run(f"history nights {GATE}").stdout
    assert said.startswith("parse became slower at n16.json") and "In n7.json, " in said and "their dates" in said
    home.write("nights/n30.json", text)
    assert "failed in nights/n30.json" in home.run(f"history nights {GATE}", status=1).stderr
