"""`why`, on workers and files that report the times that a test has planted."""

import os
import random
import sys

import planted
import pytest
from harness import FIXTURES, SMALL, SOURCE, wait_until


def sized(home, scenario, blocks=180, observations=4):
    """A survey of so many blocks, however long they take."""
    sizes = f"time_limit: 1h\nexecutions: {blocks}\nobservations: {observations}"
    home.conf("presets/why", f"conditions: [ungated]\nscenarios: [{scenario}]\n{sizes}")


def reporting(home, wall, cpu=None, queued=0):
    """WALL, CPU and QUEUED are expressions of `luck`, which is fixed for each process, from 0 to 1."""
    counter = "open('count', 'a').write('.') if n == 1 else 0"
    luck = "(os.path.getsize('count') * 0.618034 % 1)"
    reply = f"'done\\twall_ns=%d\\tcpu_ns=%d\\tqueued_ns=%d' % ({wall}, {cpu or wall}, {queued})"
    sized(home, home.scripted("job", f"[{counter}, (lambda luck: {reply})({luck})][1]"))


def recommended(result):
    return [remedy["remedy"] for remedy in result["remedies"] if remedy["helps"]]


def blocks_file(home, **columns):
    """40 processes, whose columns are functions of a number that is fixed for each, and of its place."""
    chance = random.Random(1)
    lines = ["execution,order," + ",".join(columns)]
    for block in range(40):
        luck = chance.random()
        for order in range(12):
            cells = (round(column(luck, block) * (1 + chance.random() / 1000)) for column in columns.values())
            lines.append(f"{block + 1},{order + 1}," + ",".join(map(str, cells)))
    return home.write("in.csv", "\n".join(lines) + "\n")


def slow(luck, block):
    return 1e6 * (1 + luck)


def steady(luck, block):
    return 1e6


def extra(luck, block):
    return 1e6 * luck


@pytest.mark.parametrize(
    "cause,columns",
    [
        ("waiting", {"wall_ns": slow, "cpu_ns": steady, "queued_ns": extra}),
        ("steal", {"wall_ns": slow, "cpu_ns": steady, "stolen_ns": extra}),
        ("steal", {"wall_ns": slow, "cpu_ns": slow, "stolen_ns": extra}),
        ("throttling", {"wall_ns": slow, "cpu_ns": steady, "queued_ns": extra, "throttled_ns": extra}),
        ("sleeping", {"wall_ns": slow, "cpu_ns": steady}),
        ("page-faults", {"wall_ns": slow, "cpu_ns": slow, "page_faults": extra}),
        ("frequency", {"wall_ns": slow, "cpu_ns": slow, "frequency_mhz": lambda luck, block: 4000 / (1 + luck)}),
        ("processes", {"wall_ns": slow, "cpu_ns": slow}),
        ("drift", dict.fromkeys(("wall_ns", "cpu_ns"), lambda luck, block: 1e6 + 1e4 * block)),
    ],
)
def test_the_planted_cause_comes_first_and_the_shares_add_up(home, cause, columns):
    causes = home.json("why", blocks_file(home, **columns))["causes"]
    shares = [row["share"] for row in causes]
    assert causes[0]["cause"] == cause and shares[0] > 0.7
    assert shares == sorted(shares, reverse=True) and sum(shares) == pytest.approx(1)


def test_it_says_what_an_input_cannot_show(home):
    text = home.run("why", blocks_file(home, wall_ns=slow)).stdout
    assert "Not measured here: waiting for a CPU; steal; CPU time" in text


@pytest.mark.parametrize("cause", planted.COUNTERS)
def test_a_simulated_host_or_quota_is_read_around_each_observation(home, cause):
    file = planted.withhold(home, cause)
    sized(home, "mlp-infer-1", blocks=6, observations=20)
    home.run(f"why {file} -o r --interpreter {sys.executable}")
    column = {"steal": "stolen_ns", "throttling": "throttled_ns"}[cause]
    assert {row[column] for row in home.rows("r")} >= {"0", "10000000"}


def test_pinning_that_helps_is_recommended_and_kept(home, needs):
    needs(len(os.sched_getaffinity(0)) > 1, "two CPUs")
    waited = "1e6 * luck * (len(os.sched_getaffinity(0)) > 1)"
    reporting(home, f"1e6 + 1e3 * luck + {waited}", "1e6 + 1e3 * luck", waited)
    result = home.json("why -o r --save-context calm")
    assert result["causes"][0]["cause"] == "waiting"
    assert {remedy.split()[0] for remedy in recommended(result)} == {"pinned", "CPU"}
    assert all(remedy["low"] > 0 for remedy in result["remedies"] if remedy["helps"])
    home.run(f"run {SMALL} --context calm -o again 'nproc > cpus'")
    assert (home / "cpus").read_text() == "1\n"
    assert "already" in home.refused("why r --save-context calm")


def test_a_cpu_that_is_slower_is_named_and_never_recommended(home, needs):
    cpus = os.sched_getaffinity(0)
    needs(len(cpus) == 2, "just two CPUs")
    reporting(home, f"3e6 + luck if os.sched_getaffinity(0) == {{{min(cpus)}}} else 1e6 * (1 + luck)")
    assert f"Keep off CPU {min(cpus)}" in home.run("why -o r").stdout
    assert recommended(home.json("why r")) == []


def test_remedies_that_do_nothing_are_not_recommended_or_saved(home):
    reporting(home, "1e6 * (1 + luck)")
    result = home.run("why -o r --save-context calm", status=1, env={"COLUMNS": "80"})
    assert "No remedy was shown to help" in result.stdout and "no context was saved" in result.stderr
    assert len(result.stdout.splitlines()) <= 24 and not (home / "config/noisefloor/contexts").exists()


def test_cpu_time_is_no_remedy_for_work_that_mostly_sleeps(home):
    result = home.json("why", blocks_file(home, wall_ns=lambda luck, block: 1e7 * (1 + luck), cpu_ns=steady))
    assert result["remedies"] and not any("CPU time" in remedy["remedy"] for remedy in result["remedies"])


def test_pairs_resolve_more_than_separate_runs_and_a_difference_turns_it_round(home):
    reporting(home, "1e6 * (1 + luck / 10)")
    separate, paired = home.json("why -o r")["resolves"]
    assert (separate["method"], paired["method"]) == ("separate", "paired")
    assert 0.06 < separate["difference"] < 0.1 and paired["difference"] < separate["difference"]
    assert "separate runs are enough" in home.run("why r --difference 20%").stdout
    assert "noisefloor compare job" in home.run("why r --difference 3%").stdout
    fine, coarse = (home.json("why r --difference", wanted)["resolves"][1]["seconds"] for wanted in ("1", "3"))
    assert fine > 4 * coarse


def test_earlier_floors_of_the_same_scenario_are_shown(home):
    reporting(home, "1e6 * (1 + luck)")
    sized(home, "job", blocks=12)
    home.run("run job --condition fast --executions 7 --observations 4")
    (record,) = (home / "data/noisefloor/records").iterdir()
    manifest = record / "manifest.yaml"
    manifest.write_text(manifest.read_text().replace("created: 2", "created: 1"))
    (floor,) = {row["noise_floor"] for row in home.table("claims", str(record))}
    assert [row["floor"] for row in home.json("why")["earlier"]] == [floor]


def test_a_busy_program_is_recorded_by_name_alone(home, rival):
    process = home.start("why 'sleep 0.01' --max-time 1h -o r")
    wait_until(lambda: any(row["subject"] == "encoder" for row in home.rows("r", "events")))
    process.terminate()
    process.communicate()
    assert process.returncode == 1
    assert not any("secret" in file.read_text() for file in (home / "r").glob("*.*"))


def test_the_gate_names_the_program_when_it_gives_up(home, rival):
    home.conf("conditions/strict", "gate: {threshold: 20%, window: 200ms, pause: true}\nlimits: {retry: 2s}")
    error = home.run("run mlp-infer-1 --condition strict --executions 50 --observations 40", status=1).stderr
    assert "never quiet" in error and "encoder" in error


def test_settings_are_read_and_their_commands_printed(home):
    home.write("root/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor", "powersave\n")
    home.write("root/sys/devices/system/cpu/smt/active", "1\n")
    home.write("root/proc/meminfo", "MemTotal: 4000000 kB\nMemAvailable: 3000000 kB\n")
    sized(home, "mlp-infer-1", blocks=6)
    text = home.run("why", env={"NOISEFLOOR_SYSROOT": str(home / "root")}).stdout
    assert "sudo cpupower frequency-set -g performance" in text and "smt/control" in text and "Turbo" not in text
    assert (home / "root/sys/devices/system/cpu/smt/active").read_text() == "1\n"


@pytest.mark.parametrize("record", ["format-1", "format-1-sequential", "format-2-fixed", "quiet-machine.csv"])
@pytest.mark.parametrize("format", ["text", "csv", "markdown", "html"])
def test_any_record_can_be_asked(home, record, format):
    assert home.run("why --format", format, FIXTURES / record).stdout


def test_a_run_ends_with_what_pairs_resolve(home):
    assert "In pairs, about" in home.run("run true --condition fast --executions 7 --observations 12").stdout


@pytest.mark.parametrize(
    "line,status,message",
    [
        ("why 'no-such-program x'", 1, "no-such-program"),
        ("why false", 1, "failed"),
        ("why true false", 2, "one"),
        ("why --threads 1,2", 2, "one"),
        ("why --difference lots", 2, "lots"),
        ("why --save-context ../x", 2, "name"),
        (f"why {SOURCE}/conf/example --max-time 5", 2, "holds results"),
    ],
)
def test_mistakes(home, line, status, message):
    assert message in home.run(line, status=status).stderr
