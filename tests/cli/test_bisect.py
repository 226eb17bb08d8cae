"""Bisecting histories whose programs print the times that a test has planted."""

import json

import pytest
from harness import wait_until
from repositories import Repository

BISECT = "bisect --time-from 'took (.*)' --build 'sh check && install source app'"


def files(microseconds, builds=True):
    return {
        "source": f"#!/bin/sh\necho took {microseconds:.3f} us\n" if microseconds else "#!/bin/sh\nexit 1\n",
        "check": f"exit {int(not builds)}",
    }


@pytest.fixture
def history(home):
    home.conf("method", "compare: {least_time: 1h, budget: 1h, proof_blocks: 12}")
    project = Repository(home)

    def make(time, count=17, builds=lambda number: True):
        return [project.commit(f"commit {number}", files(time(number), builds(number))) for number in range(count)]

    make.project = project
    return make


def bisect(home, commits, more="", **options):
    return home.json(f"{BISECT} {commits[0]} {commits[-1]} ./app {more}", folder="project", **options)


@pytest.mark.parametrize("at,after,verdict", [(11, 1100, "slower"), (1, 900, "faster"), (16, 1100, "slower")])
def test_one_step(home, history, at, after, verdict):
    commits = history(lambda number: 1000 if number < at else after)
    before = history.project.state()
    result = bisect(home, commits)
    assert (result["commit"], result["subject"], result["verdict"]) == (commits[at], f"commit {at}", verdict)
    assert result["low"] == result["estimate"] == pytest.approx(after / 1000) and len(result["steps"]) == 4
    assert (
        result["answer"].startswith(f"{commits[at][:10]} made it 10.0% {verdict}")
        and "all of the change" in result["remarks"]
    )
    assert history.project.state() == before


def test_ends_that_do_not_differ(home, history):
    result = bisect(home, history(lambda number: 900 + 500 * (number == 2), count=5))
    assert result["commit"] is None and result["steps"] == [] and "nothing to find" in result["answer"]


def test_two_steps(home, history):
    commits = history(lambda number: 1000 + 100 * (number >= 4) + 120 * (number >= 13))
    result = bisect(home, commits)
    assert result["commit"] is None and [change["last"] for change in result["changes"]] == [commits[4], commits[13]]


def test_a_slide(home, history):
    result = bisect(home, history(lambda number: 1000 + 30 * number))
    assert result["commit"] is None and "little by little" in result["answer"]


def test_a_last_comparison_that_is_too_noisy_is_no_slide(home, history):
    home.conf("method", "compare: {least_time: 1ms, budget: 1ms, proof_blocks: 12}")
    turns = "n=$(($(cat n 2>/dev/null || echo 0) + 1)); echo $n > n; echo took $((800 + n % 2 * 500)) us"
    sources = [files(1000), {"source": f"#!/bin/sh\n{turns}\n"}, files(1100)]
    commits = [history.project.commit(str(number), source) for number, source in enumerate(sources)]
    result = bisect(home, commits)
    assert result["commit"] is None and [change["kind"] for change in result["changes"]] == ["unconfirmed"]
    assert "not shown to differ" in result["answer"]


def test_commits_that_do_not_build_or_run_are_skipped(home, history):
    commits = history(
        lambda number: 0 if number == 12 else 1000 + 100 * (number >= 14), builds=lambda number: number != 8
    )
    result = bisect(home, commits)
    assert result["commit"] == commits[14] and "skipped" in result["remarks"]


def test_a_step_among_skipped_commits(home, history):
    commits = history(
        lambda number: 0 if number == 9 else 1000 + 100 * (number >= 8), builds=lambda number: number not in (7, 8)
    )
    result = bisect(home, commits)
    (change,) = result["changes"]
    assert result["commit"] is None and (change["kind"], change["first"], change["last"]) == (
        "skipped",
        commits[7],
        commits[10],
    )


def test_it_follows_a_merge(home, history):
    project = history.project
    commits = history(lambda number: 1000, count=4)
    project.git("checkout --quiet -b topic HEAD~2")
    branch = [project.commit(f"topic {number}", files(1000 + 100 * (number >= 2))) for number in range(4)]
    project.git("checkout --quiet main")
    project.git("merge --quiet --no-ff topic -m merge")
    merge = project.git("rev-parse HEAD")
    result = bisect(home, [commits[3], project.commit("last", {})])
    assert result["commit"] == branch[2] and result["changes"][0]["merge"] == merge


def test_it_takes_the_most_changed_of_a_suite(home, history):
    def suite(number):
        times = {"Small": 100 + 5 * (number >= 2), "Large": 100 + 50 * (number >= 6), "Same": 100}
        return {
            "suite": "#!/bin/sh\n" + "".join(f"echo Benchmark{name} 1 {time} ns/op\n" for name, time in times.items())
        }

    commits = [history.project.commit(str(number), suite(number)) for number in range(9)]
    line = f"bisect {commits[0]} main ./suite --results -"
    result = home.json(line, folder="project")
    assert (result["benchmark"], result["commit"]) == ("BenchmarkLarge", commits[6])
    assert home.json(f"{line} --filter Small", folder="project")["commit"] == commits[2]


def test_it_shows_the_range_and_resumes(home, history):
    commits = history(lambda number: 1000 + 100 * (number >= 11))
    hold = f"--prepare 'test ! -e {home / 'hold'} || sleep 0.2'"
    process = home.start(f"{BISECT} {commits[0]} main ./app {hold} -o ../b", folder="project")
    wait_until(lambda: len(list((home / "b").glob("*-*-*"))) >= 2)
    home.write("hold", "")
    process.terminate()
    said = process.communicate()[1]
    assert process.returncode == 1 and "bisect --resume" in said and "_-------v-------#  16 left" in said
    (home / "hold").unlink()
    history.project.commit("main moves on", files(5000))
    assert "--yes" in home.refused("bisect --resume b")
    assert home.json("bisect --resume b --yes")["commit"] == commits[11]
    measured = sorted(path.stat().st_mtime_ns for path in (home / "b").rglob("*.csv"))
    assert commits[11][:10] in home.run("bisect --resume b --yes --export b.md").stdout and (home / "b.md").exists()
    assert sorted(path.stat().st_mtime_ns for path in (home / "b").rglob("*.csv")) == measured


def test_history_prints_a_bisection(home, history):
    commits = history(lambda number: 1000, count=2)
    for night in range(20):
        context = {"commit": commits[night >= 10]}
        home.write(
            f"{night}.json",
            json.dumps({"context": context, "benchmarks": [{"name": "b", "real_time": 100 + 50 * (night >= 10)}]}),
        )
    assert (
        f"noisefloor bisect {commits[0][:12]} {commits[1][:12]} "
        in home.run("history", *[f"{night}.json" for night in range(20)]).stdout
    )


def test_mistakes(home, history):
    commits = history(lambda number: 1000, count=2, builds=lambda number: number > 0)
    for line, cause in (
        (f"main {commits[0]} ./app", "give the earlier first"),
        ("main main ./app", "the same commit"),
        (f"{commits[0]} main", "and a command"),
        (f"./app {commits[0]} main", "no revision './app'"),
        (f"{commits[0]} main ./app input", "in quotes"),
        (f"{commits[0]} main ./app --duet", "not an option of this command"),
    ):
        assert cause in home.refused(f"{BISECT} {line}", folder="project")
    assert "build step failed" in home.run(f"{BISECT} {commits[0]} main ./app", folder="project", status=1).stderr
