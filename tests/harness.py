"""Running the real program in a home of its own. The tests and the benchmarks share this."""

import csv
import io
import json
import os
import pathlib
import shlex
import subprocess
import sys
import textwrap
import time

TESTS = pathlib.Path(__file__).resolve().parent
SOURCE = TESTS.parent
FIXTURES = TESTS / "fixtures"
PROGRAM = os.environ.get("NOISEFLOOR", str(SOURCE / "build/noisefloor"))
FRAMEWORK_PYTHON = os.environ.get("NOISEFLOOR_TEST_PYTHON", "python3")
PATIENCE = int(os.environ.get("NOISEFLOOR_TEST_PATIENCE", 120))

# Under `fast` nothing waits or defers, so that a test does not depend on how quiet the machine is.
SMALL = "--condition fast --executions 2 --sessions 1 --observations 3"


def wait_until(condition, what="the condition"):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what() if callable(what) else what}"
        time.sleep(0.02)
    return result


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def write_atomically(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{path.name}.new")
    temporary.write_text(text)
    temporary.replace(path)


class Home:
    """A working folder with its own config and data folders."""

    def __init__(self, path):
        self.path = pathlib.Path(path)
        self.env = {key: value for key, value in os.environ.items() if key not in ("COLUMNS", "NO_COLOR", "TMUX")}
        self.env.update(XDG_CONFIG_HOME=f"{path}/config", XDG_DATA_HOME=f"{path}/data", XDG_CACHE_HOME=f"{path}/cache")
        self.env.update(LC_ALL="C.UTF-8")
        self.env.update(NOISEFLOOR_TEST_HOME=str(path))
        self.conf("conditions/fast", "description: No gate and no pauses.")

    def __truediv__(self, name):
        return self.path / name

    def write(self, name, text):
        write_atomically(self / name, textwrap.dedent(text))
        return name

    def conf(self, name, text):
        self.write(f"config/noisefloor/{name}.yaml", text)

    def start(self, line, *more, env=None, folder=".", **options):
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        words = [PROGRAM, *shlex.split(line), *map(str, more)]
        return subprocess.Popen(words, cwd=self / folder, env={**self.env, **(env or {})}, text=True, **streams)

    def run(self, line, *more, status=0, **options):
        process = self.start(line, *more, **options)
        out, err = process.communicate(timeout=5 * PATIENCE)
        assert "Sanitizer" not in err and "runtime error" not in err and "CRITICAL" not in err, err
        assert status is None or process.returncode == status, f"exit status {process.returncode}\n{out}\n{err}"
        return subprocess.CompletedProcess(line, process.returncode, out, err)

    def refused(self, line, *more, **options):
        result = self.run(line, *more, status=2, **options)
        assert result.stdout == ""
        return result.stderr

    def json(self, line, *more, **options):
        return json.loads(self.run(line, *more, "--format", "json", **options).stdout)

    def table(self, name, line, *more):
        return self.json(f"audit --table {name} {line}", *more)

    def rows(self, record, file="attempts"):
        path = self / record / f"{file}.csv"
        text = path.read_text() if path.exists() else ""
        return rows_of(text[: text.rfind("\n") + 1])

    def blocks_done(self, record):
        return [row for row in self.rows(record, "blocks") if row["outcome"] == "complete"]

    def processes(self):
        """Those that this home started, however far they have strayed."""
        mark, found = f"NOISEFLOOR_TEST_HOME={self.path}\0".encode(), {}
        for folder in pathlib.Path("/proc").glob("[0-9]*"):
            try:
                if mark in (folder / "environ").read_bytes():
                    found[int(folder.name)] = (folder / "cmdline").read_bytes().decode().replace("\0", " ")
            except OSError:
                pass
        return {pid: line for pid, line in found.items() if not line.startswith("tmux")}

    def scripted(self, name, answer, **keys):
        """A scenario whose worker replies by the Python expression ANSWER, of its count of requests n."""
        self.write(
            f"{name}.py",
            f"""\
            import os, time
            os.write(4, b"ready\\n")
            for n, _ in enumerate(open(3), 1):
                answer = {answer}
                line = answer if isinstance(answer, str) else f"done\\twall_ns={{answer}}\\tcpu_ns={{answer}}\\tout.x=1"
                os.write(4, line.encode() + b"\\n")
            """,
        )
        self.conf(f"scenarios/{name}", json.dumps({"worker": f"{sys.executable} -SE {self / name}.py", **keys}))
        return name

    def variant(self, name, nanoseconds, ready=""):
        """As scripted, but in shell, as a comparison starts hundreds. NANOSECONDS is arithmetic on its count n."""
        self.write(
            name,
            f"""\
            printf 'ready{ready}\\n' >&4
            echo >> {name}.count
            n=$(wc -l < {name}.count)
            while read -r _ <&3; do printf 'done\\twall_ns=%s\\tcpu_ns=0\\n' $(({nanoseconds})) >&4; done
            """,
        )
        self.conf(f"scenarios/{name}", f"worker: sh {name}")
        return name

    def study(self, name, scenarios, blocks=21, length=20, value=lambda scenario, block, order: 1000 + order):
        """A plain CSV file. SCENARIOS are the leading cells: context, condition, scenario and threads."""
        lines = ["context,condition,scenario,threads,execution,session,order,wall_ns"]
        lines += [
            f"{cells},{block // 3 + 1},{block % 3 + 1},{order + 1},{value(index, block, order)}"
            for index, cells in enumerate(scenarios)
            for block in range(blocks)
            for order in range(length)
        ]
        return self.write(name, "\n".join(lines) + "\n")
