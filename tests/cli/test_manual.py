"""The manual and the completion agree with the program, and the manual's examples run."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from harness import PROGRAM, SMALL, SOURCE
from repositories import Repository
from terminal import Pty

PAGES = sorted((SOURCE / "man").iterdir())
COMMANDS = "view list run why audit claim compare diff history bisect".split()


def plain(text):
    for escape, character in (("\\-", "-"), ("\\(aq", "'"), ("\\(ti", "~"), ("\\e", "\\")):
        text = text.replace(escape, character)
    return text


def examples(page):
    return [
        plain(block) for block in re.findall(r"^\.EX\n(.*?)^\.EE", (SOURCE / "man" / page).read_text(), re.S | re.M)
    ]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_pages_format_without_warnings(page, needs):
    needs(shutil.which("groff"), "groff")
    assert (
        subprocess.run(["groff", "-t", "-man", "-ww", "-z", "-Tutf8", page], capture_output=True, text=True).stderr
        == ""
    )


def options_in(text):
    return {option for option in re.findall("--[a-z-]+", text) if not option.startswith("--benchmark")}


def page_of(command):
    return plain((SOURCE / f"man/noisefloor{'-' + command if command else ''}.1").read_text())


# The pages whose options a command's own page says that it takes.
INHERITED = {"compare": ["run"], "why": ["run"], "bisect": ["compare", "run"], "claim": ["audit"], "history": ["diff"]}


@pytest.mark.parametrize("command", COMMANDS)
def test_help_fits_a_screen_and_agrees_with_the_manual(home, command):
    short, whole = (home.run(f"{command} {flag}").stdout for flag in ("--help", "--help-all"))
    assert len(short.splitlines()) <= 23 and max(map(len, (short + whole).splitlines())) <= 80
    assert options_in(whole) - {"--help"} <= options_in(short)
    defined = {
        name: options_in(" ".join(re.findall(r"^\.TP\n(.*)", page_of(name), re.M)))
        for name in ("", command, *INHERITED.get(command, []))
    }
    assert defined[command] <= options_in(whole) <= set().union(*defined.values())


def test_every_command_and_table_is_in_the_help_and_the_manual(home):
    questions = dict(re.findall(r"^  (.*\?) +([a-z]+)", home.run("--help").stdout, re.M))
    assert set(questions.values()) == {*COMMANDS, "example"}
    assert all(f"noisefloor-{command}" in page_of("") for command in COMMANDS)
    tables = re.search(r"valid: (.*)\)", home.refused("audit --table x")).group(1).split(", ")
    assert tables == re.findall("^([a-z]+)@", page_of("audit").split(".SH TABLES")[1], re.M)
    assert all(table in home.run("audit --help").stdout for table in tables)


def terms_of(page):
    """The words that a page sets in bold, or as the name of a table's row."""
    text = plain((SOURCE / "man" / page).read_text())
    lines = re.findall(r"^\.B[RI]? (.*)", text, re.M) + re.findall(r"^([^@\n]*)@", text, re.M)
    return set(re.findall(r"\w+", " ".join(lines)))


def test_every_key_and_column_is_documented(home):
    fields = "".join((SOURCE / "src/model" / name).read_text() for name in ("items.c", "plan.c"))
    keys = set(re.findall(r'\{"(\w+)", (?:FIELD|\.type)', fields))
    assert len(keys) > 80 and keys - terms_of("noisefloor-presets.5") - terms_of("noisefloor-record.5") == set()
    home.run(f"run true {SMALL} -o r")
    columns = {column for file in ("attempts", "blocks", "events") for column in home.rows("r", file)[0]}
    assert columns - terms_of("noisefloor-record.5") == set()


def shell(home, script, folder="."):
    env = {**home.env, "PATH": f"{os.path.dirname(PROGRAM)}:{os.path.dirname(sys.executable)}:{os.environ['PATH']}"}
    return subprocess.run(["bash", "-e", "-c", script], cwd=home / folder, env=env, capture_output=True, text=True)


@pytest.fixture
def project(home):
    home.conf("conditions/steady", "warmup: 5")
    home.conf("method", "fit: {observations: 12}\ncompare: {budget: 1ms}")
    home.write("big.txt", "words " * 1000)
    home.write("bench.py", "def bench_nothing(): pass\ndef bench_sum(): return sum(range(9))\n")
    for folder in ("old", "new"):
        (home / folder).mkdir()
    for folder, seconds in (("before", 1), ("after", 1.5)):
        for run in range(2):
            times = [seconds + (run + sample) / 1000 for sample in range(20)]
            home.write(f"{folder}/{run}.json", json.dumps({"results": [{"command": "job", "times": times}]}))
    shutil.copy(home / "after/0.json", home / "main.json")
    shutil.copy(home / "before/0.json", home / "branch.json")
    for night in range(30):
        home.write(f"nightly/{night}.txt", f"BenchmarkJob 1 {100 + night * 7 % 30 / 30 + 20 * (night > 9)} ns/op\n")
    repository = Repository(home, "repository")
    repository.commit("first", {"Makefile": "app: source\n\tinstall source app\n", "source": "#!/bin/sh\n"})
    repository.git("tag v1.0")
    repository.commit("second", {"source": "#!/bin/sh\nsleep 0.02\n"})
    return home


def commands_of(command):
    found = examples(f"noisefloor{'-' + command if command else ''}.1")
    return [re.sub(r"^\$ ", "", example, flags=re.M) for example in found if example.startswith("$ ")]


# What each example of each page prints. None stands for the pull request's recipe, which has a test of its own.
ANSWERS = {
    "": ["may be noise", "gzip -"],
    "run": ["may be noise", "gzip -k -9", "mlp-train-16"],
    "why": ["the noise comes from", "the noise comes from"],
    "compare": ["gzip -", "against the best", "benchmarks", "Hodges-Lehmann", None],
    "bisect": ["slower (interval"],
    "diff": ["job is slower", "The requirement is met"],
    "history": ["became slower at 10.txt", "The requirement is met"],
    "audit": ["may be noise", "random-split"],
    "claim": ["A difference of 8% in the wall time of gzip", "49.5% more time"],
    "list": ["paper-short"],
    "view": ["1/11", "job is slower"],
}


def test_every_page_opens_with_examples_that_are_run():
    assert set(ANSWERS) == {"", *COMMANDS}
    for command, answers in ANSWERS.items():
        assert len(commands_of(command)) == len(answers)
        assert re.findall(r"^\.SH (.*)", page_of(command), re.M)[2] == "EXAMPLES"


@pytest.mark.parametrize(
    "command,index", [(name, i) for name, answers in ANSWERS.items() for i, answer in enumerate(answers) if answer]
)
def test_the_examples_run(project, command, index):
    example, answer = commands_of(command)[index], ANSWERS[command][index]
    if command == "view":
        console = Pty(project, *example.split()[1:])
        console.until(answer.encode())
        assert console.close() == ""
    else:
        result = shell(project, example, "repository" if command == "bisect" else ".")
        assert result.returncode == 0 and answer in result.stdout, result.stdout + result.stderr


@pytest.mark.parametrize("seconds,passes", [(0.001, True), (0.2, False)])
def test_the_pull_request_recipe(project, seconds, passes):
    project.write("repository/source", f"#!/bin/sh\nsleep {seconds}\n")
    result = shell(project, commands_of("compare")[-1], "repository")
    assert (result.returncode == 0) == passes and "not-slower" in (project / "repository/comment.md").read_text()


def test_the_example_files_work(home):
    for example in examples("noisefloor-presets.5") + examples("noisefloor-worker.5"):
        name = example.split("\n")[0].strip("#/* ")
        home.write(f"config/noisefloor/{name}" if name.endswith(".yaml") else name, example)
    assert "pack-9" in home.run("run --dry-run --preset mine --context board --condition careful").stdout
    home.run(f"run counting --python sorting.py --interpreter {sys.executable} {SMALL} -o r")
    assert [row["hashes"] for row in home.table("coverage", "r")] == [1, 1]
    assert shell(home, f"cc -O2 -I{SOURCE}/kernels bench.c -o bench").returncode == 0
    for suite, names in (
        (f"bench.py --interpreter {sys.executable}", "parse split"),
        ("--harness c ./bench", "length_1k"),
    ):
        assert sorted(row["scenario"] for row in home.json(f"run {suite} {SMALL}")[::3]) == names.split()


@pytest.mark.parametrize(
    "line,expected",
    [
        ("co", "compare"),
        ("run --dry", "--dry-run"),
        ("audit --table disp", "dispersion"),
        ("run --scenario matmul-250,stream-100", "matmul-250,stream-100mb"),
    ],
)
def test_completion(home, line, expected):
    words = ["noisefloor", *line.split()]
    script = f"""set +e; . {SOURCE}/conf/completion.bash; COMP_WORDS=({" ".join(words)}) COMP_CWORD={len(words) - 1}
        _noisefloor noisefloor {words[-1]} {words[-2]}; echo "${{COMPREPLY[@]}}" """
    assert shell(home, script).stdout == expected + "\n"
