import subprocess
import sys

import pytest
from harness import FRAMEWORK_PYTHON, SMALL, SOURCE

OWN = f"--interpreter {sys.executable}"


@pytest.fixture(scope="module")
def frameworks(needs):
    probe = "import importlib.util as u, sys; sys.exit(not all(map(u.find_spec, ['numpy', 'torch', 'tensorflow'])))"
    needs(subprocess.run([FRAMEWORK_PYTHON, "-c", probe]).returncode == 0, "NumPy, PyTorch and TensorFlow")
    return f"--interpreter {FRAMEWORK_PYTHON}"


@pytest.mark.parametrize(
    "scenario,library",
    [
        ("numpy-matmul-250", "numpy"),
        ("numpy-stream-10mb", "numpy"),
        ("torch-infer-32", "torch"),
        ("tf-infer-32", "tensorflow"),
        ("tf-train-16", "tensorflow"),
    ],
)
def test_the_papers_scenarios_repeat_their_output(home, frameworks, scenario, library):
    home.run(f"run {scenario} {frameworks} {SMALL} --threads 2 -o r", env={"OMP_NUM_THREADS": "8"})
    row = home.table("coverage", "r")[0]
    assert (row["accepted"], row["hashes"], row["effective_threads"]) == (6, 1, 2)
    assert library in home.blocks_done("r")[0]["versions"] and home.rows("r")[0]["collections"] != ""


def test_the_example_model(home, frameworks):
    home.run(f"run {frameworks} {SMALL} -o r --python", SOURCE / "conf/examples/model.py")
    row = home.table("coverage", "r")[0]
    assert (row["hashes"], row["effective_threads"]) == (1, 1)


def test_a_missing_framework_is_an_error_with_the_cure(home):
    home.write("bare", f'#!/bin/sh\nexec {sys.executable} -S "$@"\n')
    (home / "bare").chmod(0o755)
    assert "pip install torch" in home.refused("run torch-infer-32 --interpreter ./bare -o r")
    assert not (home / "r").exists()


def test_a_users_file_may_print_and_its_result_is_hashed(home):
    home.write(
        "same.py",
        """\
        import time
        def setup():
            return [3, 1, 2]
        def run(items):
            print("done\\twall_ns=1")
            return {"sorted": sorted(items), "names": {"a", "b"}, "elapsed": time.time(), "thing": object()}
        """,
    )
    home.write("varies.py", "import os\ndef run():\n    return os.urandom(8)\n")
    home.run(f"run {OWN} {SMALL} -o r --python same.py --python varies.py")
    assert [row["hashes"] for row in home.table("coverage", "r")] == [1, 6]


@pytest.mark.parametrize(
    "source,message",
    [
        ("def run():\n    return 1 / 0\n", "model.py:2: ZeroDivisionError"),
        ("\nimport absent\n", "model.py:2: ModuleNotFoundError"),
        ("def setup(): pass\n", "defines no run()"),
    ],
)
def test_a_faulty_file_is_explained(home, source, message):
    assert message in home.run(f"run {OWN} --python", home.write("model.py", source), status=1).stderr
