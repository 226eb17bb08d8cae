import signal
import subprocess
import sys

import pytest
from harness import SMALL, wait_until


def test_a_failure_is_prompt_short_and_clean(home):
    home.write("loud", "head -c 10000000 /dev/zero | tr '\\0' x >&2; printf ' \\033[31mno such luck\\n' >&2; exit 1")
    error = home.run("run 'sh loud'", status=1).stderr
    assert "exit status 1" in error and "no such luck" in error and "\033" not in error and len(error) < 500
    assert "was not found" in home.run("run no-such-program", status=1).stderr


def test_input_is_at_its_end_and_output_is_drained(home):
    home.write("look", "cat > input; mode=$(readlink /proc/$$/fd/1); echo $mode >> modes; head -c 3000000 /dev/zero")
    process = home.start(f"run {SMALL} -o r 'sh look'", stdin=subprocess.PIPE)
    process.communicate("keys")
    assert process.returncode == 0 and (home / "input").read_text() == ""
    assert "null" not in (home / "modes").read_text() and "stdout: drain" in (home / "r/manifest.yaml").read_text()
    home.run(f"run {SMALL} --stdout discard 'sh look'")
    assert (home / "modes").read_text().count("/dev/null") == 6


def test_output_is_hashed(home):
    home.run(f"run {SMALL} -o r 'printf abc' 'date +%N'")
    assert [row["hashes"] for row in home.table("coverage", "r")] == [1, 2]
    assert "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad" in {
        row["output_hash"] for row in home.rows("r")
    }


@pytest.mark.parametrize("ending", ["timeout", signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_process_survives(home, ending):
    command = "sleep 1000 & setsid sleep 1000 & touch started; sleep 1000"
    process = home.start(f"run {SMALL} -o r {'--timeout 1' if ending == 'timeout' else ''}", command)
    if ending != "timeout":
        wait_until((home / "started").exists)
        process.send_signal(ending)
    process.communicate()
    assert process.returncode == (-9 if ending == signal.SIGKILL else 1)
    if ending == signal.SIGKILL:
        wait_until(lambda: not home.processes(), home.processes)
    assert not home.processes()


def test_shell_syntax_goes_to_a_shell(home):
    home.write("a.c", "")
    home.run(
        f"run {SMALL}", "V=1 sh -c 'echo $V' | cat > piped", "echo *.c ~ $X > expanded", env={"X": "x", "HOME": "/h"}
    )
    assert (home / "piped").read_text() == "1\n" and (home / "expanded").read_text() == "a.c /h x\n"


def test_peak_memory_is_each_commands_own(home):
    home.run(f"run {SMALL} -o r --name big --name true", f"{sys.executable} -c 'b\"x\" * 200000000'", "true")
    big, small = home.table("dispersion", "r --metric memory")
    assert big["min"] > 190000 and small["max"] < 4000


def test_the_grid_is_fitted_to_a_slow_command(home):
    home.conf("method", "preset: {budget: 100ms}")
    result = home.run("run --condition fast -o r 'sleep 0.05'")
    assert "the grid is cut to 6 blocks" in result.stderr and len(home.blocks_done("r")) == 6


def test_names_outside_ascii_work_in_any_locale(home):
    home.run(f"run {SMALL} -o r --name café true", env={"LC_ALL": "C"})
    assert home.table("claims", "r")[0]["scenario"] == "café"


def test_an_unquoted_command_gets_a_hint(home):
    assert "in quotes" in home.refused("run gzip -k big.txt")
    assert "did you mean '--executions'" in home.refused("run --exections 3")
