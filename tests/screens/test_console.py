import os
import re
import shutil
import signal

import pytest
from harness import FIXTURES, PATIENCE, SMALL, wait_until
from repositories import Repository
from terminal import Pty, Tmux

EXAMPLE_SIZES = [(80, 24), (200, 50)]


@pytest.fixture
def console(home, needs):
    needs(shutil.which("tmux"), "tmux")
    home.conf(
        "presets/quick", "scenarios: [mlp-infer-1, mlp-train-16]\nconditions: [fast]\nexecutions: 7\nobservations: 12"
    )
    home.conf("conditions/paced", "pacing: 50ms")
    opened = []

    def launch(line="", size=(80, 24), env=""):
        opened.append(Tmux(home, size))
        return opened[-1].launch(line, env)

    yield launch
    for screen in opened:
        screen.close()


def slow_quick(home):
    home.conf("presets/quick", "scenarios: [mlp-infer-1]\nconditions: [paced]\nexecutions: 500\nobservations: 12")


def last_event(home):
    (record,) = (home / "data/noisefloor/records").iterdir()
    return home.rows(record, "events")[-1]["event"]


def finished(home):
    records = home.path.glob("data/noisefloor/records/*")
    return any(row["event"] == "finished" for record in records for row in home.rows(record, "events"))


def console_pid(home):
    return next(pid for pid, line in home.processes().items() if re.fullmatch(r"\S+/noisefloor (example )?", line))


@pytest.mark.parametrize("size", EXAMPLE_SIZES)
def test_the_main_job(console, size):
    screen = console(size=size)
    screen.see("[1 Setup]", "21 blocks of 12", "It takes about", "This machine")
    screen.press("Enter")
    screen.see("[3 Matrix]", "mlp-train-16", "21 blocks", "n_req", "hash repeated")
    screen.press("Right")
    screen.see("11%", "was 10%")
    screen.press("0", "m", "r", "f")
    screen.see("CPU time · all observations · single observation")
    screen.see_no("was 10%")
    screen.press("2")
    screen.see("finished in", "accepted 504", "lag-1", "21/21")
    screen.press("q")
    screen.see("ended with 0")


def test_setup_changes_and_saves_a_preset(console, home):
    screen = console()
    screen.see("Press Enter")
    screen.press("Tab", "Down")
    screen.see("confined to one CPU")
    screen.press("Space", "Tab", "Tab", "Tab", "Down", "Space", "w")
    screen.type("mine")
    screen.see("Saved")
    assert "Threads: 2" in home.run("run --dry-run --preset mine").stdout
    assert home.json("run --dry-run --preset mine")[0]["context"] == "pinned"


def test_setup_marks_what_cannot_run_and_takes_a_command(console, home):
    home.conf("scenarios/huge", "kernel: matmul\nsize: 900000")
    home.conf("presets/quick", "scenarios: [huge]\nconditions: [fast]")
    screen = console()
    screen.see("huge is unavailable")
    screen.press("c")
    screen.type("touch ran")
    screen.see("Runs: touch ran", "Press Enter")
    assert not (home / "ran").exists()
    screen.press("Enter")
    screen.see("[3 Matrix]", "touch ran")


def test_live_shows_deferrals(console, home):
    home.conf("contexts/heavy", "load: {busy: 60s, quiet: 1ms}")
    home.conf("conditions/gated", "gate: {threshold: 30%, window: 200ms}\npacing: 100ms")
    home.conf(
        "presets/quick",
        "contexts: [heavy]\nconditions: [gated]\nscenarios: [mlp-infer-1]\nexecutions: 50\nobservations: 40",
    )
    screen = console()
    screen.see("Press Enter")
    screen.press("Enter")
    screen.see("Gate: DEFERRED, retry in", "(limit 30%)", "× deferred")


def test_pause_leave_rejoin_stop_and_resume(console, home):
    slow_quick(home)
    screen = console()
    screen.see("Press Enter")
    screen.press("Enter")
    screen.see("[2 Live]", "● kept", "left")
    screen.press("p")
    screen.see("PAUSED")
    screen.press("p", "3")
    screen.see("so far")
    screen.press("2", "d")
    screen.see("noisefloor view", "ended with 0")
    screen.launch("view").see("[2 Live]", "left")
    screen.press("s")
    screen.see("stopped at", "it was interrupted")
    screen.press("7")
    screen.see("stopped", "1,500 blocks")
    screen.press("r")
    screen.see("[2 Live]", "left")
    screen.press("C-c")
    wait_until(lambda: last_event(home) == "stopped")


def test_a_closed_window_leaves_the_run_going(console, home):
    slow_quick(home)
    window = Pty(home)
    window.until(b"Enter")
    window.send(b"\r")
    window.until(b"kept")
    os.close(window.master)
    assert window.process.communicate(timeout=PATIENCE) == (None, b"") and window.process.returncode == 0
    screen = console()
    screen.see("A run is still going")
    screen.press("Enter")
    screen.see("[2 Live]", "left")


def test_144_rows_scroll_sort_and_filter(console, home):
    cells = [
        f"{c},{k},scenario-{s},{t}"
        for c in ("laptop", "board", "cluster")
        for k in ("controlled", "reference")
        for s in range(8)
        for t in (1, 2, 4)
    ]
    home.study(
        "grid.csv",
        cells,
        blocks=6,
        length=12,
        value=lambda s, block, order: 1000 + order + block * (500 if s == 100 else 1),
    )
    screen = console("view grid.csv")
    assert re.search(r"scenario-0 +laptop +controlled +1 ", screen.see("1/144", "condition"))
    screen.press("End")
    screen.see("144/144", "scenario-7 at 10% · cluster · reference · 4 threads")
    screen.press("s", "s")
    screen.see("by rate 1/144", "scenario-1 at 10% · cluster · controlled · 2 threads", "○ cautious")
    screen.press("/")
    screen.type("board x4 ref")
    screen.see("1/8")


def test_the_mouse_drags_a_slider_and_picks_a_tab(console):
    screen = console(f"view {FIXTURES}/quiet-machine.csv")
    lines = screen.see("[3 Matrix]", "floor", "x explain").splitlines()
    y, line = next((y, line) for y, line in enumerate(lines) if "scenario" in line)
    x = line.index("●")
    screen.mouse((0, x, y), (32, x + 3, y), (32, 79, y + 1))
    screen.see("at 50%", "was 5%")
    screen.mouse((3, 79, y + 1), (0, 42, 0), (3, 42, 0))
    screen.see("[5 Explore]")


def test_a_click_typed_ahead_is_not_taken_for_the_old_tab(home):
    console = Pty(home)
    console.until(b"Energy")
    console.send(b"6\033[<0;8;14M\033[<0;8;14m\033[<0;8;6M\033[<0;8;6m")
    console.until(b"faster than")
    assert console.close() == "" and console.process.returncode == 0


@pytest.mark.parametrize("size", EXAMPLE_SIZES)
def test_the_worked_example_shows_the_audits_own_numbers(console, home, size):
    row = home.table("claims", FIXTURES.parent.parent / "conf/example", "--threshold=10")[0]
    screen = console("example", size)
    screen.see("10% in torch-infer-32", "warm-up excluded · mean of 10", "controlled")
    steps = [
        "The claim",
        "the same hash",
        "leaves out the first 5",
        "window a",
        "D = |a - b|",
        "Of 20 pairs",
        f"q = {row['rate']:.1%}",
        "random-split",
        f"n_req = {row['n_req']}",
        row["support"],
        "noisefloor compare torch-infer-32",
    ]
    for number, text in enumerate(steps, 1):
        assert "PgDn for more" not in screen.see(f"{number}/11", text)
        if number == 6:
            screen.press("Space")
            screen.see("Of 40 pairs")
        screen.press("Right")
    screen.press("Left", "Left", "Up", "r")
    screen.see("9/11", "detect 11%", "single observation")


def test_explore_draws_every_figure_and_exports(console, home):
    screen = console(f"view {FIXTURES}/format-1")
    screen.see("[3 Matrix]")
    screen.press("5")
    for title in (
        "CV by role and metric",
        "CV by context ─",
        "warm-up exclusion",
        "n_req by phase,",
        "for each rule",
        "Pairings at",
        "Median by thread count",
        "CV by thread count",
        "in order",
        "Histogram ─",
        "over time",
        "Ordering screen",
        "Covariate screen",
    ):
        assert "Nothing to draw" not in screen.see(title)
        screen.press("Down")
    screen.press("e")
    screen.see("Wrote")
    assert "<h2>Claims" in (home / "noisefloor-report.html").read_text()


def test_compare_from_the_form(console, home):
    screen = console(size=(200, 50))
    screen.see("Press Enter")
    screen.press("6", "Enter")
    screen.type("true")
    screen.press("Enter")
    screen.type("sleep 0.05")
    screen.press("Enter")
    screen.see("slower than true", "The interval, and the margin", "Drift:", "Position:")


def test_the_form_offers_every_option_of_compare(console, home):
    screen = console(size=(200, 80))
    screen.see("Press Enter")
    screen.press("6")
    measuring = home.run("compare --help-all").stdout.split("  --from")[0]
    options = set(re.findall(r"^  (?:-\w, )?--([a-z-]+)", measuring, re.M)) - {"scenario", "python", "export"}
    assert len(options) > 20
    screen.see("[ Start ]", *(f"│ {option} " for option in options))


def test_comparing_from_the_matrix_keeps_the_folder_variables_and_steps(console, home):
    home.write("place/job", 'test "$WORD" = "two words" && test -e prepared && rm prepared && sleep $1\n')
    home.run(f"run 'sh job 0' --dir place --env 'WORD=two words' --prepare 'touch prepared' {SMALL} -o r")
    screen = console("view r")
    screen.see("[3 Matrix]", "sh job 0")
    screen.press("c", "Enter")
    screen.type("sh job 0.05")
    screen.see("Start runs", "--dir", "'WORD=two words'", "--prepare")
    screen.press("Enter")
    screen.see("slower than sh job 0 ")


def test_records_open_together(console, home):
    for _ in range(2):
        home.run("run --preset quick")
    screen = console()
    screen.see("Press Enter")
    screen.press("7")
    screen.see("finished")
    screen.press("Space", "Space", "Enter")
    screen.see("[3 Matrix]", "42 blocks")


@pytest.mark.parametrize("size", EXAMPLE_SIZES)
def test_saved_results_open_on_their_changes(console, home, size):
    for night in range(20):
        level = 100 + night * 7 % 20 / 10
        times = (f"Benchmark{name} 1 {level + 50 * (name == 'C' and night >= 10)} ns/op\n" for name in "ABCDEFGH")
        home.write(f"nights/{night}.txt", "".join(times))
    screen = console("view nights/0.txt nights/18.txt", size)
    screen.see("[9 Diff]", "1 of 8 benchmarks is slower", "The time of BenchmarkC")
    screen.press("Down")
    screen.see("The time of BenchmarkA")
    screen.press("q")
    screen.launch("view nights").see("BenchmarkC became slower at 10.txt", "The time of BenchmarkC", "floor")
    screen.press("e")
    screen.see("Wrote")
    assert "10.txt" in (home / "noisefloor-report.html").read_text()


def test_marked_records_are_diffed(console, home):
    for time in (1000, 2000):
        home.run(f"run {home.variant('job', time)} {SMALL} --executions 4")
    screen = console()
    screen.see("Press Enter")
    screen.press("7")
    screen.see("finished")
    screen.press("Space", "Space", "d")
    screen.see("[9 Diff]", "job is slower: time +100%")


def test_every_tab_has_help_and_plain_words(console):
    screen = console("example")
    screen.see("1/11")
    for number, name in enumerate("Setup Live Matrix Claim Explore Compare Records Why".split(), 1):
        screen.press(str(number), "?")
        screen.see(f"Keys of {name}")
        screen.press("q", "x")
        screen.see("In plain words")
        screen.press("q")


def test_ascii_and_no_colour(console):
    screen = console("example", env="LC_ALL=C NO_COLOR=1")
    for key, text in (("4", "1/11"), ("3", "cautious"), ("2", "finished"), ("5", "CV by role and"), ("1", "Plan")):
        screen.press(key)
        assert screen.see(text).isascii() and not re.search(r"\033\[[0-9;]*[34][0-8]", screen.text("-e"))


def test_a_name_cannot_drive_the_terminal(console, home):
    home.study("in.csv", ["c,k,\033[2J\033]0;x\a%s,1"])
    console("view in.csv", (200, 50)).see("\\x1b[2J\\x1b]0;x\\x07%s")


def test_resizing_suspending_and_ending_restore_the_terminal(console, home):
    screen = console("example")
    screen.see("1/11")
    assert screen.flags() == "1011"
    for width, height in ((1, 1), (30, 8), (80, 24)):
        screen.tmux("resize-window", "-x", width, "-y", height)
        screen.see({1: "", 30: "too small", 80: "1/11"}[width])
    screen.press("C-z")
    screen.see("Stopped")
    assert screen.flags() == "0100"
    screen.type("fg")
    screen.see("1/11")
    wait_until(lambda: screen.flags() == "1011")
    os.kill(console_pid(home), signal.SIGTERM)
    wait_until(lambda: screen.flags() == "0100")
    screen.type("stty -a | grep -c ' icanon.* echo '; echo checked")
    screen.see("1\nchecked")


def test_without_a_usable_terminal(home):
    assert "needs a terminal" in home.refused("")
    console = Pty(home, env={"TERM": "dumb"})
    console.process.wait()
    assert "cannot draw on the terminal type 'dumb'" in console.close()


@pytest.mark.parametrize("size", EXAMPLE_SIZES)
def test_why_measures_answers_and_keeps_what_helps(console, home, size):
    luck = "int.from_bytes(os.urandom(2), 'big') * (1 + 30 * (len(os.sched_getaffinity(0)) > 1))"
    home.scripted("job", f"1000000 + {luck}")
    home.conf(
        "presets/why", "conditions: [ungated]\nscenarios: [job]\ntime_limit: 1h\nexecutions: 150\nobservations: 4"
    )
    screen = console(size=size)
    screen.see("Press Enter")
    screen.press("8")
    screen.see("in 30 s")
    screen.press("Enter")
    wait_until(lambda: finished(home))
    screen.see("[8 Why]", "compare resolves", "Where the noise comes from", "✓ helps", "Press w")
    screen.press("Right", "Right", "Right")
    screen.see("resolving 5% takes")
    screen.press("w", "Enter")
    assert "x explain" in screen.see("Saved the context quiet")
    assert "quiet" in home.run("list").stdout


def test_setup_names_a_busy_program(console, rival):
    screen = console()
    wait_until(lambda: screen.press("Tab") or re.search("busy with[^.]*encoder", screen.text()))


def test_the_matrix_says_what_pairs_resolve(console):
    screen = console("example")
    screen.see("1/11")
    screen.press("3")
    screen.see("In pairs, about", "Press 8")


@pytest.mark.parametrize("size", EXAMPLE_SIZES)
def test_a_sweep_opens_on_its_ranking_and_enter_opens_a_pair(console, home, size):
    home.variant("job", "1000 * LEVEL")
    home.run("compare job -P level 1 4 --env LEVEL={level} --observations 1 -o r")
    screen = console("view r", size)
    screen.see("LEVEL=1 is the fastest", "against the best", "4.00x", "The time by level")
    screen.press("Down", "Down", "Enter")
    screen.see("LEVEL=3 is 200% slower than LEVEL=1", "Row 3 of 4")
    screen.press("Escape")
    screen.see("against the best")


def test_a_sweep_from_the_form(console):
    screen = console(size=(200, 50))
    screen.see("Press Enter")
    screen.press("6", "Enter")
    screen.type("sleep 0.0{n}")
    rows = re.findall(r"^│ ([\w-]*) ", screen.see("parameter-list"), re.M)
    screen.press(*["Down"] * (rows.index("parameter-list") - 1), "Enter")
    screen.type("n 0,3,6")
    screen.press("Space")
    screen.see("sleep 0.00 is the fastest", "rank")


@pytest.mark.parametrize("size", EXAMPLE_SIZES)
def test_a_bisection(console, home, size):
    home.conf("method", "compare: {least_time: 1h, budget: 1h, proof_blocks: 12}")
    project = Repository(home)
    scripts = (f"#!/bin/sh\necho {100 + 10 * (number >= 5)} us\n" for number in range(9))
    commits = [project.commit(f"commit {number}", {"app": script}) for number, script in enumerate(scripts)]
    screen = console(size=size, env="env -C project")
    screen.see("Press Enter")
    screen.press("6", "Enter")
    screen.type("./app")
    screen.press("Down", "Down", "Down", "Enter")
    screen.type(f"{commits[0]} main")
    while "--time-from" not in screen.text():
        shown = screen.text()
        screen.press("Down")
        wait_until(lambda: screen.text() != shown)
    screen.press("Enter")
    screen.type("(.*)")
    screen.press("Space")
    screen.see(f"{commits[5][:10]} made it 10.0% slower", "▁▁▁▁▁████", "commit 4")
    screen.press("e")
    screen.see("Wrote")
    assert "commit 5" in (home / "project/noisefloor-report.html").read_text()
    screen.press("Enter")
    screen.see("finished in", "This step of a bisection")
    screen.press("Escape")
    screen.see("made it 10.0% slower")
    screen.press("7")
    screen.see(f"finished     bisect {commits[0][:10]}")
    screen.press("Enter")
    screen.see("made it 10.0% slower")


def test_a_run_takes_the_command_lines_options(console, home):
    screen = console()
    screen.see("Press Enter")
    screen.press("c")
    screen.type("false")
    screen.press("o")
    screen.type("--format json")
    screen.see("--format is not an option")
    screen.press("o")
    screen.type("--ignore-failure=1 --prepare 'echo >> prepared' --condition fast --runs 6")
    screen.see("The plan now has")
    screen.press("Enter")
    screen.see("[3 Matrix]", "false")
    assert last_event(home) == "finished" and len((home / "prepared").read_text()) >= 6


def test_why_takes_the_command_lines_options(console, home):
    screen = console()
    screen.see("Press Enter")
    screen.press("8", "o")
    screen.type("--ignore-failure=1 --max-time 2")
    screen.press("c")
    screen.type("false")
    wait_until(lambda: list((home / "data/noisefloor/records").glob("*/events.csv")))
    wait_until(lambda: "finished" in next((home / "data/noisefloor/records").glob("*/events.csv")).read_text())
    screen.see("[8 Why]", "false")


def test_two_files_are_opened_for_their_diff(console, home):
    for name, count in (("old.txt", 1), ("new one.txt", 2)):
        home.write(name, f"BenchmarkA 1 100 ns/op 8 B/op {count} allocs/op\n")
    screen = console()
    screen.see("Press Enter")
    screen.press("7", "o")
    screen.type("old.txt 'new one.txt'")
    screen.see("[9 Diff]", "allocations (1 to 2)")
