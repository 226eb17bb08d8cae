"""The duet. Its workers report planted times, and know that they are in a duet by having one CPU."""

import os

import pytest

DUET = "compare --duet --observations 1 -o r"


@pytest.fixture(autouse=True)
def two_cpus(home, needs):
    needs(len(os.sched_getaffinity(0)) > 1, "two CPUs")
    home.conf("method", "compare: {least_time: 1h, budget: 1h, proof_blocks: 12}")


def worker(home, name, cpu, wall=None, output="1"):
    """CPU, WALL and OUTPUT are expressions, in which `duet` is 0 or 1."""
    reply = f"'done\\twall_ns=%d\\tcpu_ns=%d\\tout.x=%s' % ({wall or cpu}, {cpu}, {output})"
    return home.scripted(name, f"(lambda duet: {reply})(len(os.sched_getaffinity(0)) == 1)")


def test_the_verdict_is_of_the_duets_cpu_times_alone(home):
    a, b = worker(home, "a", "1e6"), worker(home, "b", "1.03e6 if duet else 1e6", wall="9e6 if duet else 1e6")
    report = home.json(DUET, a, b)
    (pair,) = report["comparisons"]
    assert (pair["verdict"], pair["duet"], report["metric"]) == ("slower", True, "cpu")
    assert pair["estimate"] == pair["low"] == pytest.approx(1.03)
    assert "slower than a in CPU time on a shared core" in report["answer"]
    assert [row["condition"] for row in home.blocks_done("r")] == ["paired"] * 6 + ["duet"] * 2 * pair["blocks"]
    assert home.json("compare --from r") == report


@pytest.mark.parametrize(
    "b,reason",
    [
        ({"cpu": "1e6", "wall": "1.2e6"}, "b sleeps or waits for 17%"),
        ({"cpu": "1e6", "wall": "1.05e6"}, "b sleeps or waits for 5%"),
        ({"cpu": "1e6", "wall": "0.5e6"}, "b uses 2.0 CPUs"),
        ({"cpu": "1.2e6"}, "their CPU times differ by over 10%"),
        ({"cpu": "1.3e6 if duet else 1.05e6"}, "in the duet they differ by over 10%"),
        ({"cpu": "1.05e6", "output": "1 / (1 - duet)"}, "b failed beside the other"),
        ({"cpu": "1.05e6", "output": "duet"}, "b gives another output"),
        ({"cpu": "1.05e6", "output": "open('same', 'w').write('x')"}, "both write same"),
    ],
)
def test_it_falls_back_on_ordinary_blocks_and_says_why(home, b, reason):
    a = worker(home, "a", "1e6", output="open('same', 'w').write('x')")
    report = home.json(DUET, a, worker(home, "b", **b))
    (pair,) = report["comparisons"]
    assert reason in report["remarks"] and not pair["duet"] and report["metric"] == "wall"
    assert pair["verdict"] in ("slower", "faster") and "shared core" not in report["answer"]


def test_an_output_that_never_repeats_is_no_objection(home):
    a, b = (worker(home, name, "1e6", output="os.getpid()") for name in "ab")
    assert home.json(DUET, a, b)["comparisons"][0]["duet"]


def test_commands_run_at_the_same_time_on_the_same_cpu(home):
    """Each waits for the other only in the duet, and would hang if they took turns."""
    home.write(
        "job",
        """\
        cpus=$(grep Cpus_allowed_list /proc/self/status | cut -f2)
        case $cpus in *[,-]*) exit; esac
        echo $cpus >> logs/$1
        while [ $(wc -l < logs/$2) -lt $(wc -l < logs/$1) ]; do sleep 0.01; done
        """,
    )
    home.conf("method", "compare: {least_time: 1h}")
    for name in "ab":
        home.write(f"logs/{name}", "")
    home.write("busy", "i=0; while [ $i -lt 30000 ]; do i=$((i + 1)); done; . ./job\n")
    for attempt in range(20):  # a noisy machine can make identical commands look unfit
        report = home.json("compare --duet -r 3 --margin 20% 'sh busy a b' 'sh busy b a'")
        if (home / "logs/a").read_text():
            break
    assert (home / "logs/a").read_text() == (home / "logs/b").read_text() != "" and "failed" not in report["remarks"]


@pytest.mark.parametrize(
    "line,message",
    [
        ("true true true", "two variants"),
        ("true true --fixed", "--fixed"),
        ("true true --metric memory", "--metric"),
        ("true true --prepare true", "share a --prepare step"),
        ("true true --output out", "both would write"),
        ("'echo 1 > out' 'echo 2 >./out'", "both would write"),
        ("'cc -o x a.c' 'cc -O2 -o x a.c'", "both would write"),
        ("true mlp-infer-1", "one is a command"),
    ],
)
def test_what_a_duet_cannot_run_is_refused(home, line, message):
    assert message in home.refused(f"compare --duet {line}")


@pytest.mark.parametrize("wall,suggested", [("cpu", True), ("2 * cpu", False)])
def test_it_is_suggested_where_it_would_apply_and_help(home, wall, suggested):
    home.conf("method", "compare: {least_time: 1h, budget: 1ms}")
    for name, step in (("a", 1), ("b", 3)):
        cpu = f"3e7 + open('{name}.n', 'a').write('.') * os.path.getsize('{name}.n') * {step} % 7 * 1e6"
        home.scripted(name, f"(lambda cpu: 'done\\twall_ns=%d\\tcpu_ns=%d' % ({wall}, cpu))({cpu})")
    assert ("Add --duet" in home.run("compare --observations 1 a b").stdout) == suggested


@pytest.mark.parametrize("output,methods", [("1", 3), ("open('log', 'w').write('x')", 2)])
def test_why_measures_it_unless_the_workload_writes_files(home, output, methods):
    worker(home, "job", "1e6 + os.getpid() * 0.618 % 1 * (1e3 if duet else 1e5)", output=output)
    home.conf(
        "presets/why", "conditions: [ungated]\nscenarios: [job]\ntime_limit: 1h\nexecutions: 120\nobservations: 2"
    )
    resolves = home.json("why")["resolves"]
    assert [row["method"] for row in resolves] == ["separate", "paired", "duet"][:methods]
    assert resolves[-1]["difference"] == min(row["difference"] for row in resolves)
