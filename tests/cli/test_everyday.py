"""Shells, exit statuses, run counts, exports and names; and what someone who comes from hyperfine types."""

import json
import os
import re

import pytest
from harness import SMALL
from terminal import Pty

FEW = "compare --runs 2"


def lines(home, name):
    return (home / name).read_text().splitlines()


def test_short_options_run_the_steps_and_just_so_many_runs(home):
    steps = "-s 'echo s >> log' -p 'echo p >> log' -c 'echo c >> log'"
    report = home.json(f"compare -w2 -r 3 {steps} -n one --command-name two 'echo a >> log' 'echo b >> log'")
    assert {word: lines(home, "log").count(word) for word in "sabpc"} == {"s": 2, "a": 5, "b": 5, "p": 10, "c": 2}
    assert [row["variant"] for row in report["variants"]] == ["one", "two"]
    assert "leave out --runs" in report["remarks"]


def test_run_takes_a_count_of_runs_and_says_how_long_one_takes(home):
    text = home.run("run --condition fast -w 2 -r 7 -o r 'echo >> log'").stdout
    assert len(lines(home, "log")) == 9 and len(home.blocks_done("r")) == 7
    assert re.match(r"echo >> log takes [\d.]+ [um]?s, and differences under", text)
    assert "--executions" in home.refused("run true -r 5 --executions 2")


def test_a_failure_suggests_accepting_its_status(home):
    assert "--ignore-failure=3" in home.run(f"{FEW} true 'exit 3'", status=1).stdout
    home.run(f"{FEW} --ignore-failure=1,3 true 'exit 3'")
    home.run(f"{FEW} -i=3 true 'exit 3'")
    home.run(f"{FEW} --ignore-failure=1 true 'exit 3'", status=1)
    assert "exit 3 failed in 100% of its runs and true in 0%" in home.run(f"{FEW} -i true 'exit 3'").stdout


@pytest.mark.parametrize("command", ["absent-program | cat", "kill -SEGV $$", "sh -c absent-program"])
def test_a_crash_or_a_missing_program_is_never_accepted(home, command):
    assert "void" in home.run(f"{FEW} -i true", command, status=1).stdout


def test_a_chosen_shell_runs_commands_and_steps(home):
    exported = {"BASH_FUNC_greet%%": "() { echo $BASH_VERSION >> log; }"}
    home.run(f"run {SMALL} --shell='bash --norc' --setup greet greet", env=exported)
    assert len(lines(home, "log")) == 10 and all(lines(home, "log"))
    home.run(f"run {SMALL} -S bash 'false | cat'", status=1)
    assert "absent-shell" in home.run(f"run {SMALL} -S absent-shell true", status=1).stderr


def test_without_a_shell_patterns_stay_and_operators_are_refused(home):
    home.run(f"run {SMALL} -N 'touch *.$X'")
    assert (home / "*.$X").exists()
    assert "need a shell" in home.refused("run -N 'true | cat'")


def test_the_environment_changes_size_from_block_to_block_alike_for_all(home):
    command = "echo ${#NOISEFLOOR_PADDING} >> %s"
    home.run("compare -r 12 -w 0", command % "a", command % "b")
    assert lines(home, "a") == lines(home, "b") and len(set(lines(home, "a"))) > 8
    home.run("compare -r 3 --same-output 'printenv NOISEFLOOR_PADDING' 'printenv NOISEFLOOR_PADDING'")


def test_exports_are_written_beside_the_text(home):
    exports = " ".join(f"--export out.{ending}" for ending in ("txt", "csv", "json", "md", "html"))
    result = home.run(f"{FEW} true true -o r {exports}")
    assert (home / "out.txt").read_text() == result.stdout
    assert json.loads((home / "out.json").read_text()) == home.json("compare --from r")
    assert lines(home, "out.csv")[0].startswith("group,") and "| variant |" in (home / "out.md").read_text()
    assert lines(home, "out.html")[0] == "<!DOCTYPE html>"


@pytest.mark.parametrize(
    "export,message", [("out.xlsx", "ends in"), ("absent/out.csv", "cannot write"), ("./data.csv", "overwrite")]
)
def test_an_export_that_cannot_be_or_would_destroy_an_input_is_refused_first(home, export, message):
    home.write("data.csv", "kept")
    assert message in home.refused(f"compare --export {export} 'sort data.csv' 'touch ran'")
    assert lines(home, "data.csv") == ["kept"] and not (home / "ran").exists()


@pytest.mark.parametrize(
    "typed,answer",
    [
        ("--min-runs 5", "--runs 5"),
        ("-M 7", "--runs 7"),
        ("--reference 'ls -l'", "'ls -l' as the first"),
        ("--reference-name old", "--name"),
        ("--conclude sync", "--prepare sync"),
        ("--style basic", "NO_COLOR"),
        ("--sort command", "no equivalent"),
        ("-u second", "no equivalent"),
        ("--show-output", "no equivalent"),
        ("--export-markdown out.md", "--export out.md"),
        ("--export-json=times", "--export times.json"),
        ("--export-csv -", "--format csv"),
        ("--export-asciidoc a", "no equivalent"),
        ("--export-orgmode a", "no equivalent"),
        ("--output=null", "--stdout discard"),
        ("--output pipe", "default"),
        ("--input null", "default"),
    ],
)
def test_the_rest_of_hyperfines_options_are_answered(home, typed, answer):
    assert answer in home.refused(f"compare {typed} true true")


@pytest.mark.parametrize("typed,message", [("--mar 2%", "--margin"), ("-L x", "NAME A,B"), ("--fixed=1", "no value")])
def test_options_are_typed_in_full(home, typed, message):
    assert message in home.refused(f"compare true true {typed}")


@pytest.mark.parametrize(
    "words,names",
    [
        ("'echo -9 -c big.txt' 'echo -1 -c big.txt'", ["echo -9", "echo -1"]),
        ("'echo x' 'echo -n x'", ["echo", "echo -n"]),
        (
            "'echo a/long/path/to/some/script --mode a' 'echo a/long/path/to/some/script --mode b'",
            ["--mode a", "--mode b"],
        ),
        ("/bin/true /bin/true", ["true #1", "true #2"]),
        ("true --dir . --dir other", ["here", "other"]),
        ("true --env A=1 --env LEVEL=1 --env LEVEL=2", ["LEVEL=1", "LEVEL=2"]),
        ("true --env API_TOKEN=1 --env API_TOKEN=2", ["API_TOKEN set #1", "API_TOKEN set #2"]),
        ("true --threads 1,2", ["1 thread", "2 threads"]),
    ],
)
def test_variants_are_called_by_what_tells_them_apart(home, words, names):
    (home / "other").mkdir()
    assert [row["variant"] for row in home.json(f"{FEW} {words}")["variants"]] == names


def test_two_commands_take_ten_lines_at_most(home):
    home.conf("method", "compare: {budget: 1ms}")
    result = home.run(
        "compare 'echo 1' 'echo 22' --require not-slower --margin 0.01%", status=None, env={"COLUMNS": "80"}
    )
    assert len(result.stdout.splitlines()) <= 10 and re.search(r"variant +time +memory +output", result.stdout)
    assert re.search(r"echo 22 .* 3 B", result.stdout)


@pytest.mark.parametrize("env,coloured", [({}, True), ({"NO_COLOR": "1"}, False)])
def test_a_verdict_is_coloured_on_a_terminal(home, env, coloured):
    home.run(f"compare --observations 1 -o r {home.variant('old', '1000')} {home.variant('new', '2000')}")
    terminal = Pty(home, "compare", "--from", "r", env=env)
    terminal.process.wait()
    assert terminal.read(1).startswith(b"\033[31mnew is 100% slower") == coloured
    terminal.close()


def test_memory_gets_a_verdict_and_exact_ties_are_equivalent(home):
    def using(name, kilobytes):
        home.write(
            name,
            f"printf 'ready\\n' >&4; while read -r _ <&3; do "
            f"printf 'done\\twall_ns=5\\tcpu_ns=5\\tpeak_rss_kb={kilobytes}\\n' >&4; done",
        )
        home.conf(f"scenarios/{name}", f"worker: sh {name}")

    for name, kilobytes in (("lean", 2000000), ("twin", 2000000), ("fat", 2100000)):
        using(name, kilobytes)
    line = "compare --metric memory --observations 1 --require not-slower --margin 2% lean"
    for design in ("", "--fixed"):
        assert "equivalent to lean in peak memory" in home.run(f"{line} twin {design}").stdout
        assert "higher in peak memory" in home.run(f"{line} fat {design}", status=3).stdout


def test_a_commands_own_memory_is_compared(home):
    small, large = (f"dd if=/dev/zero of={os.devnull} bs={size} count=1" for size in ("1M", "30M"))
    (pair,) = home.json("compare --metric memory", small, large)["comparisons"]
    assert pair["verdict"] == "slower" and pair["estimate"] > 3


def test_throughput_allows_for_the_batch(home):
    home.variant("job", "1000 + 250 * NOISEFLOOR_BATCH")
    line = "compare job --observations 1 --batch 1 --batch 4"
    report = home.json(f"{line} --metric throughput --require faster --margin 50% -o r")
    (pair,) = report["comparisons"]
    assert pair["verdict"] == "faster" and pair["estimate"] == pytest.approx(2.5) == pair["total_ratio"]
    assert pair["variant_median"] == pytest.approx(2e6) and pair["low"] <= pair["estimate"] <= pair["high"]
    assert report["answer"].startswith("batch 4 is 150% higher in throughput than batch 1")
    assert [row["support"] for size in (140, 160) for row in home.json(f"claim r --difference {size}")] == [
        "supported",
        "unsupported",
    ]
    assert home.json(line)["comparisons"][0]["verdict"] == "slower"


def test_throughput_is_refused_where_the_work_is_not_known(home):
    assert "--batch N" in home.refused("compare true true --metric throughput")
    assert "not told its --batch" in home.refused("compare true --batch 1 --batch 8 --metric throughput")
    line = "compare -r 1 --metric throughput --batch 1 --batch 8"
    assert "never reads its batch" in home.run(line, home.write("deaf.py", "def run(): pass"), status=1).stdout
    home.run(line, home.write("model.py", "def setup(settings): return settings.batch\ndef run(n): sum(range(n))"))


@pytest.mark.parametrize(
    "line,cure",
    [
        ("compare gzip -c big.txt zstd -c big.txt", "put each command in quotes"),
        ("compare -L at main,topic -s 'git checkout {at}' true", "give --rev once for each"),
        ("run 'echo > $HYPERFINE_ITERATION'", "no equivalent"),
        ("'gzip -c big.txt'", "use `noisefloor run`"),
    ],
)
def test_habits_from_elsewhere_get_their_cure(home, line, cure):
    home.write("big.txt", "words")
    result = home.run(line, status=None)
    assert result.returncode != 0 and cure in result.stderr


def test_the_cap_cuts_off_no_healthy_run(home):
    home.write("job", "echo began >> log; sleep 0.3; echo ended >> log")
    home.run("compare 'sh job' 'sh job' --max-time 2", status=None)
    log = (home / "log").read_text().split()
    assert log.count("began") == log.count("ended") >= 2


def test_the_same_output_must_be_some_output(home):
    line = "compare 'echo 1 > a' 'echo 2 > b' --same-output --runs 2"
    assert "Neither printed anything" in home.run(line, status=1).stdout


def test_a_failure_that_is_accepted_is_told_and_proves_nothing(home):
    assert "--ignore-failure" not in home.run("compare 'cat lost' 'cat lost'", status=1).stderr
    assert "failed with exit status 1, and said: cat: lost" in home.run("compare 'cat lost' 'cat lost' -i -r 2").stdout
    home.write("told", "echo took $1.013 ms; exit $2")
    line = "compare 'sh told 9 0' 'sh told 1 1' --time-from 'took (.*)' -i --require faster --margin 2%"
    assert "only one of them usually fails" in home.run(line, status=1).stdout


def test_input_that_was_meant_for_the_commands(home):
    with open(home / home.write("lines", "one\ntwo\n"), "rb", buffering=0) as data:
        assert "--input FILE" in home.refused("compare cat sort", stdin=data)
        data.read(4)  # as a shell's `while read` does
        home.run("compare cat sort --runs 2", stdin=data)


@pytest.mark.parametrize(
    "line,cure",
    [
        ("compare sort data.txt", "in quotes, as in 'sort data.txt'"),
        ("run sort data.txt", "in quotes, as in 'sort data.txt'"),
        ("--runs 10 compare true true", "put the command first"),
        ("compare true true --require slower --margin 1%", "swap them"),
    ],
)
def test_words_in_the_wrong_place(home, line, cure):
    home.write("data.txt", "")
    assert cure in home.refused(line)


@pytest.mark.parametrize("export", ["e.csv", "e.json"])
def test_an_export_is_not_taken_for_times(home, export):
    home.run(f"compare true true --runs 10 --export {export}")
    assert "summary that noisefloor exported" in home.refused(f"audit {export}")


def test_ten_runs_of_a_clear_difference_give_a_verdict(home):
    report = home.json("compare 'echo took 9.000 ms' 'echo took 3.000 ms' --time-from 'took (.*)' --runs 10")
    assert report["comparisons"][0]["verdict"] == "faster" and report["answer"].endswith("That is 3.0 times as fast.")
