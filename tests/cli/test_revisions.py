"""Comparing git revisions. The programs print the times that a test has planted."""

import shutil
import signal
import subprocess
import sys

import pytest
from harness import wait_until
from repositories import Repository

TOLD = "--time-from 'took (.*)'"


def program(milliseconds):
    return f"#!/bin/sh\necho took {milliseconds}.000 ms\n"


@pytest.fixture
def project(home):
    made = Repository(home)
    made.commit("first", {"sub/source": program(10), ".gitignore": "app\n*.big\n"})
    return made


def build(home):
    return f"--build 'echo $PWD >> {home / 'builds'}; install source app'"


def ratio(home, line, folder="project/sub", **options):
    return [pair["estimate"] for pair in home.json(f"compare {TOLD} {line}", folder=folder, **options)["comparisons"]]


def test_a_revision_against_the_working_tree(home, project):
    project.write({"sub/source": program(20), "sub/notes": "staged"})
    project.git("add sub/notes")
    before = project.state()
    line = f"--rev main ./app {build(home)}"
    assert ratio(home, line) == [2]
    first, second = (home / "builds").read_text().split()
    assert len(first) == len(second) and first.endswith("/sub") and "project" not in first
    text = home.run(f"compare {TOLD} {line} --require not-slower --margin 5%", folder="project/sub", status=3).stdout
    assert text.startswith("here is 100% slower than main") and project.state() == before
    assert len((home / "builds").read_text().split()) == 2
    project.write({"sub/source": program(30)})
    assert ratio(home, line) == [3] and len((home / "builds").read_text().split()) == 3


def test_two_revisions_with_a_sweep_and_in_a_hook(home, project):
    project.commit("second", {"sub/source": program(15)})
    before = project.state()
    hook = {"GIT_DIR": str(home / "project/.git"), "GIT_INDEX_FILE": str(home / "project/.git/index")}
    assert ratio(
        home,
        "--rev HEAD~ --rev HEAD -L n 1,2 './app {n}' --build 'install source app; git read-tree --empty'",
        env=hook,
    ) == [1.5, 1.5]
    assert project.state() == before


def test_deleted_and_new_files_are_the_working_trees_alone(home, project):
    project.commit(
        "parts",
        {"sub/run": "#!/bin/sh\necho took $(cat parts/* | wc -l).000 ms\n", "sub/parts/a": "\n", "sub/parts/b": "\n"},
    )
    (home / "project/sub/parts/a").unlink()
    project.write({'sub/parts/ç "d"': "1\n2\n3\n"})
    assert ratio(home, "--rev main ./run") == [2]


def test_inputs_and_a_benchmark_that_the_revision_lacks(home, project):
    project.write(
        {
            "sub/source": program(20),
            "sub/in.big": "data",
            "sub/bench.sh": "test -s $1 && echo spoilt > $1 && ./source\n",
        }
    )
    before = project.state()
    result = home.run(f"compare {TOLD} --rev main 'sh bench.sh in.big'", folder="project/sub")
    assert "100% slower" in result.stdout and "main has no sub/bench.sh, sub/in.big" in result.stderr
    assert project.state() == before
    project.write({"sub/in.big": ""})
    home.run(f"compare {TOLD} --rev main 'sh bench.sh in.big'", folder="project/sub", status=1)


def test_a_python_suite_imports_each_revision(home, project):
    project.commit("library", {"work.py": "PAUSE = 0.001\n"})
    project.write(
        {"work.py": "PAUSE = 0.05\n", "bench.py": "import time, work\ndef bench_nap(): time.sleep(work.PAUSE)\n"}
    )
    report = home.json(f"compare --rev main bench.py --runs 12 --interpreter {sys.executable}", folder="project")
    assert report["answer"].startswith("nap: here is") and report["comparisons"][0]["verdict"] == "slower"


@pytest.mark.parametrize(
    "line,cause",
    [
        ("'cat data'", "the very same /"),
        ("{home}/project/sub/source", "the very same /"),
        ("./app", "give a --build"),
        ("'{python} bench.py' --env PYTHONPATH={home}/installed", "an installed pack"),
        ("bench.py --interpreter {python} --env PYTHONPATH={home}/installed", "the same project code"),
        ("'{python} -m pack' --env PYTHONPATH={home}/installed", "the very same /"),
    ],
)
def test_running_the_very_same_file_is_refused(home, project, line, cause):
    project.commit(
        "more", {"sub/data": "", "sub/src/pack/__init__.py": "", "sub/bench.py": "import pack\ndef run(): 0\nrun()\n"}
    )
    project.write({"sub/src/pack/__init__.py": "changed = 1"})
    home.write("installed/pack/__init__.py", "")
    home.write("installed/pack/__main__.py", "")
    shutil.copy("/bin/true", home / "project/sub/app")
    result = home.run(
        "compare --rev main " + line.format(home=home.path, python=sys.executable), folder="project/sub", status=None
    )
    assert result.returncode in (1, 2) and cause in result.stderr


def test_a_program_on_the_path_may_run_the_revisions_code(home, project):
    project.commit("package", {"pack/__main__.py": "print('took 1.000 ms')"})
    project.write({"README": "only this has changed"})
    assert ratio(home, f"--rev main '{sys.executable} -m pack' --runs 2", "project") == [1]


def test_submodules(home, project):
    library = Repository(home, "library")
    library.commit("first", {"run": program(10)})
    project.git("submodule add ../library sub/lib")
    project.commit("use it", {})
    Repository(home, "project/sub/lib").commit("slower", {"run": program(30)})
    assert ratio(home, "--rev main lib/run") == [3]
    project.commit("update it", {})
    assert ratio(home, "--rev HEAD~ --rev HEAD lib/run") == [3]
    project.git("submodule deinit --force sub/lib")
    assert (
        "git submodule update --init"
        in home.run("compare --rev HEAD~ lib/run --build 'test -e lib/run'", folder="project/sub", status=1).stderr
    )


def test_a_shallow_clone(home, project):
    project.commit("second", {"sub/source": program(20)})
    project.git(f"clone --depth 1 file://{home / 'project'} ../shallow")
    assert "git fetch --unshallow" in home.refused("compare --rev HEAD~ ./source", folder="shallow/sub")
    Repository(home, "shallow").write({"sub/source": program(40)})
    assert ratio(home, "--rev main ./source", "shallow/sub") == [2]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_build_is_not_kept(home, project, number):
    project.write({"sub/source": program(20)})
    before = project.state()
    line = f"--rev main ./app --build 'touch {home / 'began'}; test -e {home / 'go'} || sleep 1000; install source app'"
    process = home.start(f"compare {line}", folder="project/sub")
    wait_until((home / "began").exists)
    process.send_signal(number)
    process.communicate()
    wait_until(lambda: not home.processes())
    home.write("go", "")
    assert project.state() == before and ratio(home, line) == [2]


def test_builds_are_kept_within_a_size(home, project):
    home.conf("method", "builds: {most_megabytes: 0}")
    for milliseconds in (20, 30, 40):
        project.write({"sub/source": program(milliseconds)})
        assert ratio(home, "--rev main ./source") == [milliseconds / 10]
    assert len(list((home / "cache/noisefloor/builds").iterdir())) == 2


def test_mistakes(home, project):
    assert "a checkout at" in home.refused("compare --rev main true")
    for line, cause in (
        ("--rev mian ./source", "no revision 'mian'"),
        ("--rev=--all ./source", "no revision '--all'"),
        ("--rev main ./source", "the same commit, with no changes"),
        ("--rev main ./source --dir /", "outside the repository"),
        ("--rev main matmul-250", "no revision changes it"),
    ):
        assert cause in home.refused(f"compare {line}", folder="project/sub")
    assert (
        "'main': its build step failed"
        in home.run("compare --rev main ./app --build false", folder="project/sub", status=1).stderr
    )


def test_a_kept_build_borrows_again(home, project):
    project.write({"sub/source": program(20), "sub/bench.sh": "./source\n"})
    assert [ratio(home, "--rev main 'sh bench.sh'") for _ in range(3)] == [[2]] * 3


def c_program(milliseconds):
    return f'#include <stdio.h>\nint main(void) {{ return puts("took {milliseconds}.000 ms") < 0; }}\n'


def shell_in(home, line):
    subprocess.run(line, shell=True, cwd=home / "project/sub", check=True, capture_output=True)


@pytest.mark.parametrize("is_committed", [True, False])
def test_a_program_that_was_committed_is_made_again(home, project, is_committed):
    project.write({"sub/tool.c": c_program(10), "sub/Makefile": "tool: tool.c\n"})
    shell_in(home, "make")
    project.commit("with its program", {})
    project.git("tag base")
    project.write({"sub/tool.c": c_program(30)})
    if is_committed:
        project.commit("slower", {})
    assert ratio(home, "--rev base ./tool --build make") == [3]
    assert "./tool is committed" in home.refused(f"compare {TOLD} --rev base ./tool", folder="project/sub")


def test_an_installed_namesake_is_refused(home, project):
    make = "cc -shared -fPIC part.c -o libpart.so && cc main.c -L. -lpart -o app"
    main = "int part(void);\nint main(void) { return part(); }\n"
    part = {milliseconds: c_program(milliseconds).replace("main", "part") for milliseconds in (10, 20)}
    project.commit("parts", {"sub/main.c": main, "sub/part.c": part[10], "sub/run": "#!/bin/sh\nexec app\n"})
    shell_in(home, f"{make} && mkdir ../../installed && mv libpart.so app ../../installed")
    project.write({"sub/part.c": part[20]})
    installed = {"LD_LIBRARY_PATH": str(home / "installed"), "PATH": f"{home / 'installed'}:{home.env['PATH']}"}
    for command, cause in (("./app", "it loads "), ("./run", "run runs ")):
        line = f"compare {TOLD} --rev main {command} --build"
        result = home.run(line, make, folder="project/sub", env=installed, status=None)
        assert result.returncode in (1, 2) and cause + str(home / "installed") in result.stderr
    assert ratio(home, f"--rev main ./app --build '{make}' --env LD_LIBRARY_PATH=.", env=installed) == [2]


def test_a_branch_that_has_fallen_behind(home, project):
    project.git("branch mine")
    project.commit("faster", {"sub/source": program(5)})
    project.git("checkout --quiet mine")
    project.commit("words", {"README": "words"})
    report = home.json(f"compare {TOLD} --rev main ./source", folder="project/sub")
    assert report["remarks"].endswith("has 1 commit that this branch lacks. For your changes alone, give --rev main...")
    assert ratio(home, "--rev main... ./source") == [1]


def test_a_changed_benchmark_is_told(home, project):
    project.commit("a benchmark", {"sub/bench.sh": "./source\n"})
    project.write({"sub/bench.sh": "exec ./source\n"})
    report = home.json(f"compare {TOLD} --rev main 'sh bench.sh'", folder="project/sub")
    assert "sub/bench.sh has changed too" in report["remarks"]


def test_an_ignored_file_that_a_script_reads(home, project):
    project.commit("a script", {"sub/run.sh": "cat in.big\n"})
    project.write({"sub/in.big": "data", "README": "words"})
    said = home.run("compare --rev main 'sh run.sh'", folder="project/sub", status=1).stderr
    assert "a file that git ignores" in said and "--ignore-failure" not in said
