import contextlib
import os
import shutil
import signal
import subprocess

import pytest
from harness import Home


@pytest.fixture
def home(tmp_path):
    made = Home(tmp_path)
    yield made
    for pid in made.processes():
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)


@pytest.fixture(scope="session")
def needs():
    """Skips a test for what is missing, except where everything is meant to be there."""

    def check(present, what):
        if not present:
            (pytest.fail if os.environ.get("NOISEFLOOR_TEST_EVERYTHING") else pytest.skip)(f"needs {what}")

    return check


@pytest.fixture
def rival(home):
    """A busy program with a name of its own, and an argument that must not be recorded."""
    program = shutil.copy(shutil.which("sh"), home / "encoder")
    processes = [subprocess.Popen([program, "-c", "while :; do :; done", "secret"]) for _ in os.sched_getaffinity(0)]
    yield
    for process in processes:
        process.kill()
        process.wait()
