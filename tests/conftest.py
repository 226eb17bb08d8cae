import contextlib
import os
import signal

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
