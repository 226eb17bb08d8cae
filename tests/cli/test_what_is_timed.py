"""What is timed is what the user meant: shells, background work, input, steps, and programs that change."""

import signal
import sys

import pytest
from harness import SMALL, wait_until

GUARD = "--require not-slower --margin 3%"
BURN = f"{sys.executable} -SE burn.py"


@pytest.fixture
def burner(home):
    home.write("burn.py", "import sys, time\nwhile time.process_time() < float(sys.argv[1]): pass\n")
    return home


def lines_in(home, name):
    return len((home / name).read_text().splitlines())


@pytest.mark.parametrize("redirection", ["&>/dev/null", "&>>log", ">& log"])
def test_redirecting_both_streams_does_not_background_a_command(home, redirection):
    home.run(f"run {SMALL} -o r", f"sleep 0.05 {redirection}")
    assert min(float(row["wall_ns"]) for row in home.rows("r")) >= 5e7


def test_the_syntax_of_bash_means_what_it_does_there(home):
    home.run(f"run {SMALL}", "for i in {1..3}; do echo $i; done > counted", "echo -e 'a' > echoed")
    assert lines_in(home, "counted") == 3 and (home / "echoed").read_text() == "a\n"


@pytest.mark.parametrize(
    "command,message",
    [
        ("./nosuch 5 | cat", "nosuch"),
        ("nosuch | cat | cat", "nosuch"),
        ("cat absent | wc -l", "absent"),
        ("false | cat; true", "stage 1 of the pipeline failed"),
        ("false | cat; echo done", "stage 1 of the pipeline failed"),
        ("true | false | cat && true", "stage 2 of the pipeline failed"),
        ("./nosuch; true", "nosuch"),
        ("echo $(./nosuch)", "nosuch"),
        ("cd absent; true", "absent"),
        ("for i in 1 2; do ./nosuch | cat; done", "nosuch"),
    ],
)
def test_a_part_that_fails_fails_the_command(home, command, message):
    result = home.run(f"compare {GUARD} 'true | cat'", command, status=1)
    assert "void" in result.stdout and message in result.stdout
    assert message in home.run(f"run {SMALL}", command, status=1).stderr
    assert message in home.run(f"run {SMALL} true --setup", command, status=1).stderr


@pytest.mark.parametrize("command", ["yes | head -1 && touch ran", "(false || true) | cat; false || touch ran"])
def test_a_pipeline_may_lose_its_reader_or_excuse_a_stage(home, command):
    home.run(f"run {SMALL}", command)
    assert (home / "ran").exists()


def test_braces_alone_are_expanded(home):
    home.run(f"run {SMALL}", "touch a{1..2} b{x,y} 'c{1..2}'")
    assert sorted(path.name for path in home.path.glob("[abc][0-9xy{]*")) == ["a1", "a2", "bx", "by", "c{1..2}"]


def test_a_command_that_exits_before_its_work_is_done_is_not_timed(burner):
    for line in (f"compare '{BURN} 0.01' '{BURN} 5 &' {GUARD}", f"run {SMALL} '{BURN} 5 &'"):
        assert "ran on in the background" in burner.run(line, status=1).stderr
        assert not burner.processes()


@pytest.mark.parametrize("design", ["", "--fixed"])
def test_work_that_is_left_running_wins_nothing(home, design):
    home.conf("method", "compare: {budget: 1ms}")
    report = home.json(f"compare {design} 'sleep 0.1' 'setsid -f sleep 1000' {GUARD}", status=1)
    assert report["comparisons"][0]["verdict"] == "unresolved" and "work still running" in report["remarks"]


def test_what_a_run_leaves_is_ended_before_the_next_and_what_setup_starts_is_not(home):
    home.write(
        "leave",
        """\
        kill -0 $(cat server) || exit 1
        [ ! -s helper ] || [ ! -e /proc/$(cat helper) ] || exit 2
        rm -f helper
        setsid -f sh -c 'echo $$ > helper; exec sleep 1000'
        until [ -s helper ]; do :; done
        """,
    )
    setup = "--setup 'sleep 1000 & echo $! > server'"
    for line in (f"compare --fixed 'sh leave' 'sh leave' {setup}", f"run {SMALL} 'sh leave' {setup}"):
        result = home.run(line)
        assert (result.stdout + result.stderr).count("left processes running") == 1 and not home.processes()


def test_what_a_prepare_step_starts_lasts_for_one_run(home):
    home.write("alone", "[ $(for p in $(cat helpers); do [ ! -e /proc/$p ] || echo; done | wc -l) = 1 ]")
    home.run("compare --fixed 'sh alone' 'sh alone' --prepare 'sleep 1000 & echo $! >> helpers'")
    assert lines_in(home, "helpers") == 75


def test_the_cpu_time_of_a_descendant_that_nobody_waits_for_counts(burner):
    burner.write("orphan", f"(({BURN} 0.1; echo > pipe; exec sleep 1000) &); cat pipe")
    burner.run(f"run {SMALL} -o r --setup 'rm -f pipe; mkfifo pipe' 'sh orphan'")
    assert min(float(row["cpu_ns"]) for row in burner.rows("r")) >= 1e8


@pytest.mark.parametrize("line", ["compare --fixed 'cat >> seen' 'cat >> seen'", f"run {SMALL} 'cat >> seen'"])
def test_input_is_standard_input_from_its_start_in_every_run(home, line):
    home.write("in", "a\nb\n")
    home.run(f"{line} --input in -o r")
    runs = len(home.rows("r")) + (3 if line.startswith("compare") else 2)
    assert (home / "seen").read_text() == "a\nb\n" * runs


def test_input_is_checked(home):
    home.write("in", "a\n")
    home.write("model.py", "def run(): pass\n")
    assert "the input" in home.run("compare --input in true 'echo >> in'", status=1).stdout
    assert "the input" in home.run(f"run {SMALL} --input in 'echo >> in'", status=1).stderr
    assert "no input file" in home.refused("run cat --input absent")
    assert "--watch" in home.refused("compare model.py model.py --input in")


@pytest.mark.parametrize(
    "line",
    [
        "compare ./bench --build 'touch ran' --build 'touch ran ran'",
        "compare ./a ./b --setup 'touch ran' --setup 'touch ran ran'",
        "compare ./bench --build 'touch ran' --env CFLAGS=-O1 --env CFLAGS=-O2",
        "compare ./bench --build 'touch ran {threads}' --threads 1,2",
        "compare ./bench --build 'touch ran' --build 'touch ran ran' --dir . --dir link",
        "run './bench 1' './bench 2' --build 'touch ran' --build 'touch ran ran'",
    ],
)
def test_steps_that_could_overwrite_each_other_are_refused(home, line):
    (home / "link").symlink_to(".")
    assert "--dir" in home.refused(line) and not (home / "ran").exists()


def test_steps_may_differ_if_they_run_before_every_observation(home):
    home.write("bench", "")
    home.run("compare --fixed 'sh bench' --prepare 'echo echo a > bench' --prepare 'echo echo b > bench' -o r")
    assert [row["hashes"] for row in home.table("coverage", "r")] == [1, 1, 1]


@pytest.mark.parametrize("warmup", [0, 1, 10])
def test_a_compared_command_gets_the_warm_up_that_is_asked_for(home, warmup):
    home.run(f"compare --fixed true 'echo >> runs' --warmup {warmup}")
    assert lines_in(home, "runs") == 24 + warmup


@pytest.mark.parametrize("line", ["compare --fixed true true", f"run {SMALL} true"])
def test_a_cleanup_that_fails_fails_the_run(home, line):
    assert "cleanup step failed" in home.run(f"{line} --cleanup false", status=1).stderr


def test_a_trial_does_not_build_a_second_time(home):
    home.run("run --condition fast --executions 1 true --build 'echo >> built' -o r")
    assert lines_in(home, "built") == 1
    home.run("run --preset r/manifest.yaml")
    assert lines_in(home, "built") == 2


@pytest.mark.parametrize(
    "command", ["./bench", "sh bench", "true && $PWD/bench | cat", "sh -c ./bench", "sh wrapper", "sh < bench"]
)
@pytest.mark.parametrize("line", ["compare --fixed true", "run --condition fast --executions 8 --observations 1"])
def test_a_changed_program_is_not_resumed(home, line, command):
    def install(comment):
        home.write("bench", f"#!/bin/sh\n# {comment}\necho >> count\n[ $(wc -l < count) != 9 ] || sleep 1000\n")
        (home / "bench").chmod(0o755)

    install("first build")
    home.write("wrapper", "# It's a wrapper.\n./bench\n")
    process = home.start(f"{line} -o r", command)
    wait_until(lambda: (home / "count").exists() and lines_in(home, "count") == 9)
    process.send_signal(signal.SIGINT)
    process.communicate()
    measured = len(home.blocks_done("r"))
    install("second build")
    assert "bench has changed" in home.refused("run --resume r --yes") and len(home.blocks_done("r")) == measured
    install("first build")
    home.run("run --resume r --yes")


@pytest.mark.parametrize("line", ["compare true", "run --condition fast --executions 8 --observations 1"])
def test_a_program_that_changes_during_the_run_ends_it(home, line):
    home.write("bench", "echo >> count; [ $(wc -l < count) != 9 ] || echo >> bench\n")
    assert "bench changed" in home.run(f"{line} 'sh bench'", status=1).stderr


def test_a_program_that_the_command_writes_is_its_output(home):
    home.write("made.sh", "")
    home.run("compare --fixed true 'date +%N | tee made.sh'")


def python_comparison(home, source):
    home.write("model.py", source)
    return f"compare --python model.py --interpreter {sys.executable} --env SIDE=0 --env SIDE=1 --observations 2"


def test_both_sides_are_timed_in_batches_of_one_size(home):
    line = python_comparison(home, "import os\nN = 1 + 9 * int(os.environ['SIDE'])\ndef run(): sum(range(N))\n")
    assert home.run(f"{line} --fixed --verbose -o r").stdout.count("mean of a batch") == 1
    (repeats,) = {int(row["repeats"]) for row in home.rows("r")}
    assert repeats > 1
    assert "throughput" not in home.run("claim r").stdout


def test_a_prepare_step_comes_before_every_call_of_a_function(home):
    line = python_comparison(home, "import os\ndef run(): os.remove('made')\n")
    home.run(f"{line} --fixed --prepare 'touch made'")
    home.run(f"run model.py --interpreter {sys.executable} --condition fast --executions 1 --prepare 'touch made'")


def test_same_output_sees_all_of_a_large_result(home):
    source = "import os\nBIG = [0] * 100000\nBIG[54321] = os.environ['SIDE']\ndef run(): return BIG\n"
    assert "differ" in home.run(f"{python_comparison(home, source)} --fixed --same-output", status=1).stdout


def test_a_comparison_is_not_resumed_on_other_versions(home):
    def install(version):
        home.write("versions", version)

    home.write(
        "worker",
        """\
        printf 'ready\\tversions=%s\\n' "$(cat versions)" >&4
        while read -r _ <&3; do printf 'done\\twall_ns=5\\tcpu_ns=5\\n' >&4; done
        """,
    )
    home.conf("scenarios/own", "worker: sh worker")
    install("library 1")
    home.run("compare own own --observations 1 -o r")
    install("library 2")
    assert "is now 'library 2'" in home.refused("compare --resume r --yes --max-time 1h")


@pytest.mark.parametrize("command", ["sh script", "bash script", "sh -c './nosuch; true'"])
def test_a_program_that_a_script_does_not_find_fails_the_command(home, command):
    home.write("script", "./nosuch | cat\n")
    assert "nosuch" in home.run(f"compare {GUARD} true", command, status=1).stdout
    home.run(f"run {SMALL}", f"{command} 2>/dev/null")


def test_errors_that_only_one_side_writes_are_shown(home):
    assert "absent" in home.json("compare --fixed true 'cat absent; true'")["remarks"].split("standard error")[1]
    assert "standard error" not in home.run("compare --fixed 'echo a >&2' 'echo b >&2'").stdout


def test_builds_in_two_folders_may_not_make_one_program(home):
    for folder in ("old", "new"):
        home.write(f"{folder}/source", f"# {folder}\n")
    line = "compare --fixed --dir old --dir new"
    assert "only one of them" in home.run(f"{line} 'sh ../made' --build 'cp source ../made'", status=1).stdout
    home.run(f"{line} 'sh ../made' --build 'cp source own'")


@pytest.mark.parametrize(
    "start",
    [
        "threading.Thread(target=time.sleep, args=(0.12,)).start()",
        "threading.Thread(target=time.sleep, args=(1000,), daemon=True).start()",
        "subprocess.Popen(['sleep', '1000'])",
    ],
)
def test_a_function_that_leaves_its_work_running_is_not_timed(home, start):
    home.write("model.py", f"import subprocess, threading, time\ndef run():\n    {start}\n")
    result = home.run(f"run model.py --interpreter {sys.executable} --condition fast --observations 40", status=1)
    assert "still at work" in result.stderr and not home.processes()
