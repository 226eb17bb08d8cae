"""Totals, stalls, coarse clocks and endings: the ways in which good timings could still give a wrong answer."""

import os
import shutil
import signal

import pytest
from harness import FIXTURES, SMALL, wait_until

ONCE = "compare --observations 1"
GUARD = "--require not-slower --margin 3%"


@pytest.fixture
def stalling(home):
    home.conf("method", "compare: {least_time: 1h, budget: 1h}")
    home.variant("steady", "10000 + n % 3")
    home.variant("gambler", "n % 5 ? 7000 + n % 3 : 100000")
    home.variant("hiccups", "n % 5 ? 10000 + n % 3 : 200000")
    return home


def test_a_usually_faster_variant_is_slower_in_total(stalling):
    report = stalling.json(f"{ONCE} steady gambler -o r")
    (pair,) = report["comparisons"]
    assert pair["verdict"] == "slower" and pair["by_total"] and pair["high"] < 1 < pair["total_low"]
    assert pair["total_low"] < pair["total_ratio"] < pair["total_high"]
    assert "slower than steady in total" in report["answer"] and "typical run is 30.0% faster" in report["answer"]
    (claim,) = stalling.json("claim r --difference 20%")
    assert claim["support"] == "unsupported"


def test_stalls_refute_a_requirement_and_are_shown(stalling):
    report = stalling.json(f"{ONCE} steady hiccups {GUARD}", status=3)
    (pair,) = report["comparisons"]
    stalls = (pair["blocks"] + 1) // 5
    assert (pair["baseline_stalls"], pair["variant_stalls"], pair["variant_stall_median"]) == (0, stalls, 200000)
    assert f"hiccups stalled in {stalls} of {pair['blocks']} runs, taking 200 us" in report["remarks"]


def test_a_variant_that_takes_less_in_total_is_not_refuted(stalling):
    (pair,) = stalling.json(f"{ONCE} gambler steady {GUARD}")["comparisons"]
    assert (pair["verdict"], pair["requirement"]) == ("faster", "proved") and pair["low"] > 1.4


@pytest.mark.parametrize("pair", ["steady gambler", "gambler steady"])
def test_a_fixed_design_needs_the_total_to_agree(stalling, pair):
    report = stalling.json(f"{ONCE} --fixed {pair} {GUARD}", status=4)
    assert report["comparisons"][0]["verdict"] == "unresolved" and report["answer"].startswith("In total ")
    assert "--metric cpu" not in report["remarks"]


def paired_file(home, old, new, order=lambda block: block):
    rows = [
        f"{block},{1 + (order(block) + side) % 2},{name},{times(block)}\n"
        for block in range(1, 25)
        for side, (name, times) in enumerate((("old", old), ("new", new)))
    ]
    return home.write("p.csv", "block,position,variant,wall_ms\n" + "".join(rows))


def test_a_file_needs_the_total_to_agree(home):
    file = paired_file(home, lambda block: 10 + block / 1e3, lambda block: 7 if block % 8 else 111)
    assert home.run(f"compare --from {file} old new {GUARD}", status=4).stdout.startswith("In total new took")


def test_two_variants_in_a_file_get_a_verdict_if_both_orders_agree(home):
    (pair,) = home.json(f"compare --from {FIXTURES}/two-variants.csv old new {GUARD}", status=3)["comparisons"]
    assert (pair["verdict"], pair["requirement"], pair["sensitivity_low"]) == ("slower", "refuted", None)
    file = paired_file(home, lambda block: 10.001, lambda block: 20 if block > 6 else 9, lambda block: block > 6)
    assert "orders of running disagree" in home.run(f"compare --from {file} old new").stdout


def test_a_requirement_covers_every_variant_or_is_refused(stalling):
    assert "first two" in stalling.refused(f"{ONCE} steady steady hiccups --fixed {GUARD}")
    assert "just the pair" in stalling.refused(f"compare --from {FIXTURES}/coarse-clock.csv old new ctl {GUARD}")
    stalling.run(f"{ONCE} steady steady hiccups --fixed --margin 3% -o r")
    assert "first two" in stalling.refused(f"compare --from r {GUARD}")


@pytest.mark.parametrize("requirement", ["equivalent", "not-slower", "faster"])
def test_a_coarse_clock_proves_nothing(home, requirement):
    terms = f"--require {requirement} --margin 1%"
    home.variant("ticks", "20000000")
    home.variant("steps", "1000", ready="\\tclock_step_ns=1000")
    for line in (f"compare --from {FIXTURES}/coarse-clock.csv old new", f"{ONCE} ticks ticks", f"{ONCE} steps steps"):
        report = home.json(f"{line} {terms}", status=4)
        assert report["comparisons"][0]["verdict"] == "unresolved" and "clock is too coarse" in report["remarks"]


def test_the_blocks_that_end_the_budget_are_enough_for_a_proof(home):
    home.conf("method", "compare: {budget: 1ms, least_time: 1h}")
    line = f"{ONCE} {home.variant('old', '600')} {home.variant('new', '300')} --require faster --margin 3%"
    (pair,) = home.json(line)["comparisons"]
    assert (pair["requirement"], pair["blocks"]) == ("proved", 24)


def test_too_close_to_call_is_status_4_with_its_reason(home):
    home.conf("method", "compare: {budget: 1ms, least_time: 1h}")
    line = f"{ONCE} {home.variant('old', '1000')} {home.variant('new', '1020 + n % 2 * 20')} {GUARD}"
    assert "the interval lay on both sides of the margin" in home.run(line, "--verbose", status=4).stdout


@pytest.mark.parametrize("terms", ["", GUARD, "--fixed"])
def test_a_run_that_hangs_under_the_cap_is_a_timeout(home, terms):
    result = home.run(f"compare true 'sleep 1000' {terms} --max-time 1s", status=1)
    assert "timed out" in result.stdout and "void" in result.stdout and not home.processes()


def test_a_later_run_that_hangs_under_the_cap_is_a_timeout(home):
    home.write("hangs", "echo >> count; [ $(wc -l < count) -lt 12 ] || sleep 1000")
    assert "where it usually takes" in home.run("compare true 'sh hangs' --max-time 3s", status=1).stdout


def test_a_cap_that_leaves_no_interval_fails_a_requirement(home):
    result = home.run(f"compare 'sleep 0.2' 'sleep 0.2' {GUARD} --max-time 3s", status=1)
    assert "too few rounds for an interval" in result.stdout


@pytest.mark.parametrize("victim,number", [("conductor", signal.SIGTERM), ("runner", signal.SIGKILL)])
def test_a_stopped_comparison_is_never_too_close_to_call(home, victim, number):
    process = home.start(f"compare 'sleep 0.01' 'sleep 0.01' {GUARD} --precision 0.0001% -o r")
    wait_until(lambda: len(home.blocks_done("r")) > 30)
    runners = [pid for pid, line in home.processes().items() if line.endswith(" serve ")]
    os.kill(process.pid if victim == "conductor" else runners[0], number)
    assert "compare --resume r" in process.communicate()[1] and process.returncode == 1
    home.run("compare --from r", status=1)


@pytest.mark.parametrize("line", [f"compare true true {GUARD}", f"run {SMALL} true"])
@pytest.mark.parametrize("step", ["rm -r r", "rm r/blocks.csv"])
def test_a_record_that_a_step_deletes_is_missed(home, line, step):
    assert "record was deleted" in home.run(f"{line} -o r --build '{step}'", status=1).stderr


def test_a_failure_in_the_warm_up_is_never_resumed(home):
    home.run("compare true 'test -e mended' -o r", status=1)
    home.write("mended", "")
    assert "void" in home.refused("compare --resume r --yes")


def test_a_record_means_the_same_under_any_configuration(home):
    line = f"{ONCE} {home.variant('old', '600')} {home.variant('new', '300')}"
    said = home.run(f"{line} -o r").stdout
    released = home.run(f"compare --from {FIXTURES}/format-1-fixed").stdout
    home.conf("method", "compare: {metric: cpu, require: equivalent, margin: 2%, precision: 1%, same_output: true}")
    assert home.run("compare --from r").stdout == said
    assert home.run(f"compare --from {FIXTURES}/format-1-fixed").stdout == released
    home.conf("method", "compare: {metric: cpu}")
    assert home.json(f"{line} --metric wall")["metric"] == "wall"
    assert home.json(line, status=1)["metric"] == "cpu"


def test_a_resume_with_a_cap_goes_on_for_that_much_longer(home):
    home.conf("method", "compare: {budget: 1ms, least_time: 1h}")
    line = f"{ONCE} {home.variant('old', '1000')} {home.variant('new', 'n > 25 || n % 2 ? 1100 : 900')}"
    first = home.json(f"{line} -o r")["comparisons"][0]
    assert (first["verdict"], first["blocks"]) == ("unresolved", 24)
    assert home.json("compare --resume r --yes")["comparisons"][0]["blocks"] == 24
    assert "plan differs" in home.refused("compare --resume r --yes --margin 5%")
    for again in ("compare", line):
        later = home.json(f"{again} --resume r --yes --max-time 1h")["comparisons"][0]
        assert (later["verdict"], later["blocks"]) == ("slower", 60)


def test_same_output_fails_when_there_is_none_to_compare(home):
    shutil.copy(FIXTURES / "two-variants.csv", home / "p.csv")
    assert "No output" in home.run("compare --from p.csv --same-output", status=1).stdout


def test_a_run_that_the_cap_cuts_off_is_not_left_out_if_it_would_change_the_total(home):
    home.write("hangs", "echo >> count; [ $(wc -l < count) -lt 12 ] || sleep 1000; sleep 0.06")
    assert "timed out" in home.run(f"compare 'sleep 0.1' 'sh hangs' {GUARD} --max-time 5s", status=1).stdout


def test_set_up_steps_do_not_use_up_the_cap(home):
    assert home.json("compare true true --setup 'sleep 1' --max-time 1.9s")["comparisons"][0]["blocks"] > 0
