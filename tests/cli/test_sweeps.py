"""Sweeps and rankings, on workers that report the times that a test has planted."""

import resource
import shutil

import pytest
from harness import SMALL, wait_until

ONCE = "compare --observations 1"


def ranks(report, name):
    return [(row["rank"], row["parameters"][name]) for row in report["ranking"]]


@pytest.fixture
def job(home):
    home.conf("method", "compare: {least_time: 1h, budget: 1h}")
    return home.variant("job", "COST")


def test_a_sweep_is_ranked_and_ties_share_a_rank(home, job):
    report = home.json(f"{ONCE} job -L cost 3000,1000,2001,2000,1003 --env COST={{cost}} -o r")
    assert ranks(report, "cost") == [(1, "1000"), (1, "1003"), (3, "2000"), (3, "2001"), (5, "3000")]
    assert report["ranking"][-1]["estimate"] == pytest.approx(3)
    assert report["answer"].startswith("COST=1000 and COST=1003 are the fastest: COST=2000 is 100% slower")
    assert [(row["baseline_rank"], row["variant_rank"]) for row in report["comparisons"]][:2] == [(5, 1), (5, 3)]
    text = home.run("compare --from r").stdout.splitlines()
    assert text[2].split()[:3] == ["rank", "cost", "time"] and len(text) == 8


def test_a_variant_rests_once_its_place_is_known(home):
    home.conf("method", "compare: {least_time: 1ms, budget: 1ms, least_blocks: 40}")
    close = [home.variant(name, f"1000 + n * {step} % 7 * 50") for name, step in (("a", 1), ("b", 3))]
    report = home.json(f"{ONCE} -o r", *close, home.variant("far", "9000"))
    assert [(row["rank"], row["blocks"] == 40) for row in report["ranking"]] == [(1, True), (1, True), (3, False)]
    before = len(home.blocks_done("r"))
    home.run("compare --resume r --yes --max-time 1s")
    assert [row["scenario"] for row in home.blocks_done("r")[before:]].count("C: far") <= 1


def test_a_variant_that_is_slower_in_total_is_ranked_so(home):
    home.conf("method", "compare: {least_time: 1h, budget: 1h}")
    names = [home.variant(*pair) for pair in (("gambler", "n % 4 ? 700 : 9000"), ("steady", "1000"), ("slow", "90000"))]
    report = home.json(ONCE, *names)
    assert [(row["rank"], row["variant"]) for row in report["ranking"]] == [(1, "steady"), (2, "gambler"), (3, "slow")]


def test_a_stopped_ranking_resumes(home, job):
    process = home.start(f"{ONCE} job -P cost 1000 3000 -D 1000 --env COST={{cost}} --prepare 'sleep 0.01' -o r")
    wait_until(lambda: len(home.blocks_done("r")) > 4)
    process.terminate()
    process.communicate()
    assert ranks(home.json("compare --resume r --yes"), "cost") == [(1, "1000"), (2, "2000"), (3, "3000")]


@pytest.mark.parametrize(
    "sweep,values",
    [
        ("-P n 1 3", "1 2 3"),
        ("--parameter-scan n 0.3 0.7 -D 0.2", "0.3 0.5 0.7"),
        ("-D 0.1 -P n -0.1 0.1", "-0.1 0.0 0.1"),
        ("-P n 0 10 -D 4", "0 4 8"),
        (r"-L n 'a\,b,c'", "a,b c"),
        ("-L n ,x", "x"),
    ],
)
def test_values(home, sweep, values):
    home.run(f"run {sweep} --condition fast -r 1 -w 0 'echo {{n}} >> log'")
    assert sorted((home / "log").read_text().split()) == values.split()


def test_values_fill_names_steps_variables_files_and_threads(home):
    for n in "12":
        home.write(f"in{n}", f"text{n}\n")
    settings = "-n v{n} --prepare 'echo p{n} >> log' --env V={n} --input in{n} --threads {n}"
    for command in ("compare", "run --condition fast"):
        home.run(f"{command} -L n 1,2 -r 1 -w 0 {settings} 'echo $V $OMP_NUM_THREADS $(cat) >> log'")
        assert sorted((home / "log").read_text().splitlines()) == ["1 1 text1", "2 2 text2", "p1", "p2"]
        (home / "log").unlink()


def test_every_combination_of_parameters_and_commands_is_a_variant(home):
    report = home.json("compare -r 1 -L a x,y -P b 1 2 'echo {a} {b}' 'true {a} {b}'")
    assert len({row["variant"] for row in report["ranking"]}) == 8
    assert {tuple(row["parameters"].items()) for row in report["ranking"]} == {
        (("a", a), ("b", b)) for a in "xy" for b in "12"
    }
    named = home.json("compare -r 1 -L a x,y -n first -n second 'echo {a}'")
    assert [row["variant"] for row in named["variants"]] == ["first", "second"]


def test_with_two_folders_each_value_is_a_pair(home):
    for folder, cost in (("old", "1000"), ("new", "SIZE > 1 ? 1500 : 1000")):
        home.variant("job", cost)
        (home / folder).mkdir()
        shutil.move(home / "job", home / folder)
    line = f"{ONCE} job -L size 1,2 --env SIZE={{size}} --dir old --dir new --require not-slower --margin 3% -o r"
    pairs = home.json(line, status=3)["comparisons"]
    assert [(row["group"], row["verdict"]) for row in pairs] == [("size=1", "equivalent"), ("size=2", "slower")]
    assert home.run("compare --from r", status=3).stdout.splitlines()[2].split()[:3] == ["benchmark", "old", "new"]


def test_the_report_charts_a_numeric_parameter(home, job, needs):
    needs(shutil.which("gnuplot"), "gnuplot")
    page = home.run(f"{ONCE} job -r 2 -P n 1 3 -L tool a,b --env COST={{n}}000 --format html").stdout
    assert page.index("<table") < page.index("The time by n") < page.index("Position:")


def test_a_thousand_variants_fit_the_usual_limit_of_open_files(home):
    def limit():
        resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))

    home.env["LSAN_OPTIONS"] = "detect_leaks=0"  # GLib leaks its table of interned names on purpose as it grows
    assert len(home.json("compare -r 1 -w 0 -P n 1 1000 'true {n}'", preexec_fn=limit)["ranking"]) == 1000


@pytest.mark.parametrize(
    "sweep,message",
    [
        ("-P n 1 1001", "limit"),
        ("-P n 1 40 -P m 1 40", "limit"),
        ("-P n 1 600 true", "limit"),
        ("-P n 9 1", "smaller first"),
        ("-P n 0.1 0.5", "needs a step"),
        ("-P n 1 2 -D 0", "above 0"),
        ("-D 2", "needs a -P"),
        ("-L gzip,xz tool", "plain name"),
        ("-L n 1,2 -L n 3,4", "twice"),
        ("-L n 1", "noisefloor run"),
        ("-L n 1,2 --setup 'echo {n} > data'", "--prepare"),
    ],
)
def test_mistakes(home, sweep, message):
    assert message in home.refused(f"compare {sweep} 'true {{n}}'")


def test_a_parameter_that_nothing_uses_is_pointed_out(home):
    assert "Nothing holds {level}" in home.run(f"run {SMALL} -L level 1,2 'true {{levle}}'").stderr
