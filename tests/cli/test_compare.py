"""Verdicts are tested on workers that report scripted times, so that they do not depend on the machine."""

import collections
import json
import signal
import subprocess
import sys

import pytest
from harness import FIXTURES, wait_until

ONCE = "compare --observations 1"


@pytest.fixture
def variants(home):
    for name, nanoseconds in (
        ("base", "100000"),
        ("slow", "102000 + n % 5"),
        ("same", "99998 + n % 5"),
        ("spiky", "100000 * (1 + 2 * (n % 5 == 0))"),
    ):
        home.variant(name, nanoseconds)
    return home


@pytest.mark.parametrize(
    "file,pair,margin", [("archives", "tar zip", None), ("order-effect", "a b", None), ("order-effect", "a c", 50000)]
)
def test_the_fixed_design_agrees_with_brute_force(home, file, pair, margin):
    want = json.loads((FIXTURES / "oracle" / f"{file}-{pair.replace(' ', '-')}.json").read_text())
    got = home.json(f"compare --from {FIXTURES}/{file}.csv {pair} {f'--margin {margin}ns' if margin else ''}")[
        "comparisons"
    ][0]
    assert got["verdict"] == want["verdict"]
    assert [got[key] for key in ("estimate", "spearman", "hodges_lehmann")] == pytest.approx(
        [want["estimate"], want["spearman"], want["hodges_lehmann"]]
    )
    for ours, theirs in (("", "primary"), ("sensitivity_", "sensitivity")):
        assert [got[ours + key] for key in ("low", "high", "coverage")] == pytest.approx(
            [want[theirs][key] for key in ("low", "high", "coverage")]
        )


def test_the_answer_comes_first_and_a_record_repeats_it(variants):
    result = variants.run(f"{ONCE} base slow -o r")
    assert result.stdout.startswith("slow is 2.0% slower than base (95% interval 2.0 to 2.0%, ")
    assert len((result.stdout + result.stderr).splitlines()) <= 10
    assert variants.run("compare --from r").stdout == result.stdout
    assert "recorded design" in variants.refused("compare --from r --margin 5%")


@pytest.mark.parametrize("terms,sharing", [("", 3), ("--require not-slower --margin 1%", 2)])
def test_equivalence_takes_sixty_blocks_and_variants_share_alpha(variants, terms, sharing):
    same, slow = variants.json(f"{ONCE} base same slow {terms}", status=3 if terms else 0)["comparisons"]
    assert (same["verdict"], slow["verdict"], same["blocks"]) == ("equivalent", "slower", 60)
    assert same["coverage"] == pytest.approx(1 - 0.05 / sharing)
    assert slow["low"] <= slow["estimate"] == pytest.approx(1.02, abs=1e-4)


def test_rare_slow_runs_lead_the_answer(variants):
    variants.conf("method", "compare: {budget: 1ms, least_blocks: 30, least_time: 1h}")
    text = variants.run(f"{ONCE} base spiky").stdout
    assert text.startswith("In total spiky took 40.0% more wall time than base") and "unresolved because" in text


@pytest.mark.parametrize(
    "line,status",
    [
        ("base slow --require not-slower --margin 5%", 0),
        ("base slow --require not-slower --margin 1%", 3),
        ("slow base --require faster --margin 1%", 0),
        ("base slow --require equivalent --margin 1%", 3),
        ("base slow --require faster", 2),
        ("base slow --fixed --require not-slower --margin 5%", 0),
    ],
)
def test_requirements_set_the_exit_status(variants, line, status):
    assert variants.run(f"{ONCE} {line}", status=None).returncode == status


def test_a_metric_that_reads_zero_gives_no_ratio(variants):
    assert "read 0" in variants.run(f"{ONCE} base slow --metric cpu", status=1).stdout


def test_the_fixed_plan_is_written_first_and_followed(variants):
    planned = variants.run(f"{ONCE} --fixed base slow --dry-run").stdout.split("orders: ")[1].split()[:24]
    declared, twin = variants.json(f"{ONCE} --fixed base slow -o r")["comparisons"]
    assert (declared["verdict"], declared["k"], twin["declared"], twin["estimate"]) == ("slower", 7, False, 0)
    letters = "".join("C" if "twin" in row["scenario"] else row["scenario"][0] for row in variants.blocks_done("r"))
    assert letters == "".join(planned) and set(collections.Counter(planned).values()) == {4}


def failing_on(home, *runs):
    home.write("flaky", f"echo >> count; case $(wc -l < count) in {'|'.join(map(str, runs))}) exit 1;; esac")
    return "true 'sh flaky'"


def test_dropped_blocks_are_listed_and_three_void_the_run(home):
    report = home.json(f"compare --fixed {failing_on(home, 4, 9)}")
    assert (report["comparisons"][0]["blocks"], report["comparisons"][0]["k"], len(report["dropped"])) == (22, 6, 2)
    home.run(f"compare --fixed {failing_on(home, 30)} --require not-slower --margin 10s", status=3)
    void = home.json(f"compare --fixed {failing_on(home, 55, 56, 57)}", status=1)["comparisons"][0]
    assert (void["verdict"], void["estimate"]) == ("void", None)


@pytest.mark.parametrize("design", ["", "--fixed"])
def test_a_failure_or_timeout_gives_no_ratio(home, design):
    home.write("stalls", "echo >> stalled; [ $(wc -l < stalled) -lt 4 ] || sleep 1000")
    for line in ("true false", "true 'sh stalls' --timeout 2"):
        result = home.run(f"compare {design} {line}", status=1)
        assert result.stdout.startswith("No verdict") and "%" not in result.stdout and not home.processes()


def test_inputs_and_outputs_are_watched(home):
    home.write("in", "x")
    assert "the input" in home.run("compare --watch in true 'echo >> in'", status=1).stdout
    line = "compare --fixed --output out 'printf a > out' 'printf abc > out'"
    report = home.json(line)
    assert [row["output_bytes"] for row in report["variants"]] == [1, 3, 1] and "differ" in report["remarks"]
    home.run(f"{line} --same-output", status=1)
    home.run("compare --fixed --same-output 'echo a' 'printf a\\\\n'")


def test_one_shell_command_gives_every_side_a_shell(home):
    assert "through a shell" in home.run("compare --fixed --verbose -o r true 'true | true'").stdout
    assert (home / "r/manifest.yaml").read_text().count("shell: true") == 3


def test_files_recorded_apart_get_no_paired_verdict(home):
    home.study("a.csv", ["c,k,a,1", "c,k,b,1"])
    for line in (
        "a.csv a.csv",
        "--from a.csv",
        f"--from {FIXTURES}/archives.csv --from a.csv",
        f"--from {FIXTURES}/format-1",
    ):
        assert "noisefloor diff OLD NEW" in home.refused(f"compare {line}")


@pytest.mark.parametrize("design,stopped", [("", "unresolved"), ("--fixed", None)])
def test_an_interrupted_comparison_resumes(home, design, stopped):
    base = home.variant("base", "100000")
    slow = home.variant("slow", "110000 + $([ $n != 15 ] || { touch stalled; sleep 1000; }; echo 0)")
    home.conf("method", "compare: {least_time: 1h}")
    process = home.start(f"{ONCE} {design} {base} {slow} -o r --format json")
    wait_until((home / "stalled").exists)
    process.send_signal(signal.SIGINT)
    partial = json.loads(process.communicate()[0])["comparisons"][0]
    assert (partial["verdict"], partial["blocks"], partial["low"] is None) == (stopped, 13, stopped is None)
    if stopped:
        assert "fewer than the 60 rounds" in home.run("compare --from r", status=1).stdout
        assert "at least 10.0% slower" in home.run("claim r").stdout
    final = home.json("compare --resume r --yes")["comparisons"][0]
    assert (final["verdict"], final["blocks"]) == ("slower", 24 if design else 60)


@pytest.mark.parametrize("fault,options", [("exit 1", ""), ("sleep 1000", "--fixed --timeout 3")])
def test_a_void_comparison_stays_void(home, fault, options):
    home.write("once.sh", f"echo >> count; [ $(wc -l < count) != 5 ] || {fault}")
    home.run(f"compare true 'sh once.sh' {options} -o r", status=1)
    assert "void" in home.refused("compare --resume r --yes")
    assert "void" in home.run("compare --from r", status=1).stdout


def test_another_variants_output_file_does_not_count(home):
    line = "compare --fixed --same-output --output o 'echo a > o'"
    assert "differ" in home.run(line, "true", status=1).stdout
    home.run(line, "echo a >o")


def test_a_missing_input_is_refused_before_a_record_is_made(home):
    assert "no input file" in home.refused("compare true true --watch absent -o r") and not (home / "r").exists()


def test_a_saved_comparison_keeps_its_terms(variants):
    for record in ("r1", "r2"):
        variants.run(f"{ONCE} base slow -o {record}")
    assert "explicit --margin" in variants.refused("compare --from r1 --require not-slower")
    variants.run("compare --from r1 --require not-slower --margin 1%", status=3)
    assert "--metric does not apply" in variants.refused("claim r1 --metric cpu")
    assert variants.run("claim r1 r2 --metric wall").stdout.count("slow is 2.0% slower") == 2


def test_a_paired_file_is_held_to_the_design(home):
    def write(status=lambda block: "ok", position=lambda variant: variant, blocks=range(1, 25)):
        rows = [f"{b},{position(v)},v{v},{status(b)},{100 * v + b}\n" for b in blocks for v in (1, 2, 3)]
        return home.write("p.csv", "block,position,variant,status,wall_ns\n" + "".join(rows))

    timed_out = write(status=lambda block: "timeout" if block == 5 else "ok")
    assert "void: round 5 timed out" in home.run("compare --from", timed_out, status=1).stdout
    assert "block 1 has two variants in one position" in home.refused("compare --from", write(position=lambda v: 1))
    assert "skips 11 block numbers" in home.run("compare --from", write(blocks=range(1, 25, 2))).stdout
    assert "named twice" in home.refused("compare --from p.csv v1 v1")


@pytest.fixture
def checkouts(home):
    for name in ("old", "new"):
        home.write(f"{name}/project.py", f"NAME = {name!r}\n")
        for words in ("init -q", "add .", "-c user.name=test -c user.email=test@example.org commit -qm first"):
            subprocess.run(["git", *words.split()], cwd=home / name, check=True)
    home.write("new/project.py", "NAME = 'edited'\n")
    home.write("bench.py", "import project\ndef run():\n    return project.NAME\n")
    return f"compare --python bench.py --interpreter {sys.executable} --dir old --dir new --observations 1"


def test_two_checkouts_are_one_command(home, checkouts):
    report = home.json(f"{checkouts} --fixed --build 'echo >> built' --name before --name after")
    assert report["comparisons"][0]["outputs_differ"] and report["comparisons"][0]["variant"] == "after"
    assert [fact["fact"].split()[-1] for fact in report["context"][1:]] == ["(clean)", "(dirty)"]
    assert (home / "old/built").read_text() == (home / "new/built").read_text() == "\n"


def test_both_sides_importing_the_same_code_is_refused(home, checkouts):
    for name in ("old", "new"):
        (home / name / "src").mkdir()
        (home / name / "project.py").rename(home / name / "src/project.py")
    installed = {"PYTHONPATH": str(home / "new/src")}
    assert "same project code" in home.run(checkouts, env=installed, status=1).stderr
    home.run(f"{checkouts} --env PYTHONPATH=src --fixed", env=installed)


def test_a_suite_has_one_table_and_one_status(home):
    for folder, costs in (("old", (100, 100)), ("new", (100, 120))):
        for name, cost in zip("pq", costs):
            home.write(
                f"{folder}/{name}",
                f"echo ready >&4; while read -r _ <&3; do printf 'done\\twall_ns={cost}\\tcpu_ns=1\\n' >&4; done",
            )
    home.write("suite.yaml", "scenarios:\n  p: {worker: sh p}\n  q: {worker: sh q}\n")
    report = home.json(f"{ONCE} --preset suite.yaml --dir old --dir new --require not-slower --margin 2%", status=3)
    assert [(row["group"], row["requirement"], row["coverage"]) for row in report["comparisons"]] == [
        ("p", "proved", 0.975),
        ("q", "refuted", 0.975),
    ]


def test_variants_by_threads_and_environment(home):
    home.run(
        "compare --fixed --threads 1,2 --env X=a --env X=b --env B:Y=y --env Z=z 'echo $OMP_NUM_THREADS$X$Y$Z >> seen'"
    )
    assert set((home / "seen").read_text().split()) == {"1az", "2byz"}
