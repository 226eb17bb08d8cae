"""The tarball and a clone each install under another prefix, and work with their source gone."""

import os
import shutil
import subprocess

import pytest
from harness import PROGRAM, SOURCE

BENCHMARK = "#include <noisefloor.h>\nNOISEFLOOR_BENCH(nothing) { NOISEFLOOR_LOOP {} }\nNOISEFLOOR_MAIN\n"


@pytest.mark.parametrize("origin", ["tarball", "clone"])
def test_the_main_job_runs_from_an_installation(home, needs, origin):
    def shell(script, folder="."):
        env = {key: value for key, value in home.env.items() if not key.startswith("MAKE")}
        result = subprocess.run(script, shell=True, cwd=home / folder, env=env, capture_output=True, text=True)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    if origin == "tarball":
        build = os.path.dirname(PROGRAM)
        shell(f"make -C {build} dist && tar -xf {build}/noisefloor-*.tar.gz && mv noisefloor-* source")
    else:
        needs((SOURCE / ".git").exists(), "a git checkout")
        shell(f"git clone file://{SOURCE} source && cd source && autoreconf --install")
    shell(f"./configure --prefix={home / 'prefix'} && make -j2 install", "source")
    shutil.rmtree(home / "source")
    (home / "empty").mkdir()
    program = home / "prefix/bin/noisefloor"
    assert "mlp-train-16" in shell(f"{program} run --condition fast", "empty")
    home.write("empty/model.py", "def run(): pass\n")
    assert "model.py" in shell(f"{program} run --condition fast --executions 1 --python model.py true", "empty")
    assert "cautious" in shell(f"{program} audit {home / 'prefix/share/noisefloor/example'}", "empty")
    home.write("empty/bench.c", BENCHMARK)
    shell(f"cc -O2 -Wall -Werror -I{home / 'prefix/include'} bench.c -o bench", "empty")
    assert "nothing" in shell(f"{program} run --condition fast --executions 1 --harness c ./bench", "empty")
    assert all(
        (home / "prefix/share" / file).exists()
        for file in ("man/man1/noisefloor-compare.1", "bash-completion/completions/noisefloor")
    )
