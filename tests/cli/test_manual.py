"""The manual and the completion agree with the program, and the manual's examples run."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from harness import PROGRAM, SMALL, SOURCE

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


def test_help_and_the_manual_have_the_same_options_and_tables(home):
    helps = "".join(home.run(f"{command} --help").stdout for command in COMMANDS)
    manual = plain((SOURCE / "man/noisefloor.1").read_text())
    section = manual[manual.index(".SH OPTIONS") : manual.index(".SH TABLES")]
    ours = {option for option in re.findall("--[a-z-]+", section) if not option.startswith("--benchmark")}
    assert ours - {"--version"} == set(re.findall("--[a-z-]+", helps))
    assert max(map(len, helps.splitlines())) <= 80
    tables = re.search(r"valid: (.*)\)", home.refused("audit --table x")).group(1).split(", ")
    assert tables == re.findall("^([a-z]+)@", manual, re.M) and all(table in helps for table in tables)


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
    home.write("bench.py", "def run(): pass\n")
    for folder in ("old", "new"):
        (home / folder).mkdir()
    for folder, seconds in (("before", 1), ("after", 1.5)):
        for run in range(2):
            times = [seconds + (run + sample) / 1000 for sample in range(20)]
            home.write(f"{folder}/{run}.json", json.dumps({"results": [{"command": "job", "times": times}]}))
    home.write("repository/Makefile", "bench: source\n\tinstall source bench\n")
    home.write("repository/source", "#!/bin/sh\nsleep 0.02\n")
    shell(
        home,
        "git init -b main; git add .; git -c user.name=test -c user.email=test@example.org commit -m first",
        "repository",
    )
    return home


def commands_of(example):
    return re.sub(r"^\$ ", "", example, flags=re.M)


ANSWERS = [
    "A difference of 8% in the wall time of gzip",
    "the noise comes from",
    "Hodges-Lehmann",
    "against the best",
    "49.5% more time",
    "job is slower",
]


@pytest.mark.parametrize("index", range(len(examples("noisefloor.1")) - 1))
def test_the_examples_run(project, index):
    result = shell(project, commands_of(examples("noisefloor.1")[index]))
    assert result.returncode == 0 and ANSWERS[index] in result.stdout, result.stdout + result.stderr


@pytest.mark.parametrize("seconds,passes", [(0.001, True), (0.2, False)])
def test_the_pull_request_recipe(project, seconds, passes):
    project.write("repository/source", f"#!/bin/sh\nsleep {seconds}\n")
    result = shell(project, commands_of(examples("noisefloor.1")[-1]), "repository")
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
