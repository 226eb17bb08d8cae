"""What the harness adds to what it measures."""

import json
import os
import shutil
import statistics
import subprocess
import time

import servers
from common import BARE, HYPERFINE, LOAD, background, cpus, medians, output_of, seconds, show, skipped
from harness import FRAMEWORK_PYTHON, PROGRAM, wait_until

KERNELS = {
    "matmul-250": "matmul 250 0",
    "matmul-500": "matmul 500 0",
    "matmul-1000": "matmul 1000 0",
    "stream-10mb": "stream 10 0",
    "stream-100mb": "stream 100 0",
    "mlp-infer-1": "mlp-infer 0 1",
    "mlp-infer-32": "mlp-infer 0 32",
    "mlp-train-16": "mlp-train 0 16",
}
BLOCK = "--executions 1 --sessions 1 --observations 40"


def one_median(home, line):
    shutil.rmtree(home / "r", ignore_errors=True)
    home.run(f"run {line} -o r")
    return next(iter(medians(home, "r").values()))


def kernels(home):
    home.conf("scenarios/empty", "kernel: empty")
    clock = float(output_of(LOAD, "clock"))
    empty = one_median(home, "empty --executions 7")
    show("an empty operation, in clock reads", empty / clock, "x", most=1.5, note=f"{empty:.0f} ns, {clock:.0f} ns")
    one_thread = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
    for name, words in KERNELS.items():
        pairs = [
            (one_median(home, f"{name} {BLOCK}"), float(output_of(BARE, *words.split(), env=one_thread)))
            for _ in range(15)
        ]
        ours, bare = map(statistics.median, zip(*pairs))
        show(
            f"{name} under steady, from a bare loop",
            abs(ours / bare - 1) * 100,
            "%",
            most=5,
            note=f"{ours / 1e3:.2f} us, {bare / 1e3:.2f} us",
        )
    show("the default run, to its matrix", seconds(home, "run"), "s", most=30)


def gate(home):
    home.run("run matmul-500 --threads 2 --executions 7 --observations 40 -o idle")
    show(
        "two-thread matmul-500 on an idle machine: deferred",
        home.table("coverage", "idle")[0]["deferred_share"] * 100,
        "%",
        most=1,
    )
    process = home.start("run matmul-500 --executions 100 --observations 400 -o loaded")
    wait_until(lambda: len(home.rows("loaded")) > 100)
    started = time.time()
    with background([LOAD, "spin", 10**12], 2 * cpus()):
        wait_until(
            lambda: any(row["status"] == "deferred" and float(row["time"]) > started for row in home.rows("loaded"))
        )
        show("from twice as many busy processes to a deferral on disk", time.time() - started, "s", most=0.5)
    process.terminate()
    process.communicate()


def commands(home):
    def hyperfine():
        output_of(HYPERFINE, "-N", "--warmup=5", "--runs=200", "--export-json", home / "h.json", "/bin/true")
        return json.loads((home / "h.json").read_text())["results"][0]["median"] * 1e9

    if not HYPERFINE:
        return skipped("what is added to /bin/true", "hyperfine")
    line = "/bin/true --executions 1 --sessions 1 --observations 205"
    rounds = [
        (float(output_of(LOAD, "spawn", 200, "/bin/true")), one_median(home, line), hyperfine()) for _ in range(30)
    ]
    bare, ours, theirs = (statistics.median(column) / 1e3 for column in zip(*rounds))
    note = f"{ours - bare:+.0f} us and {theirs - bare:+.0f} us over {bare:.0f} us"
    show("added to /bin/true, against hyperfine -N", (ours - bare) / (theirs - bare), "x", most=0.5, note=note)


def frameworks(home):
    if subprocess.run([FRAMEWORK_PYTHON, "-c", "import torch"], capture_output=True).returncode:
        return skipped("PyTorch", "NOISEFLOOR_TEST_PYTHON to name a Python that has it")
    both = f"run mlp-infer-32 torch-infer-32 --interpreter {FRAMEWORK_PYTHON} --sessions 3 --observations 40"
    home.run(f"{both} --executions 5 -o steady")
    native, torch = medians(home, "steady").values()
    show(
        "native mlp-infer-32 against PyTorch",
        torch / native,
        "x",
        least=1.7,
        note=f"{native / 1e3:.0f} us, {torch / 1e3:.0f} us",
    )
    elapsed = seconds(home, f"{both} --executions 1 --condition controlled -o paced")
    rows = home.rows("paced")
    starts = {row["block"]: float(row["time"]) for row in home.rows("paced", "blocks") if row["outcome"] == "started"}
    start_ups = sum(float(row["time"]) - starts[row["block"]] - 0.05 for row in rows if row["order"] == "1")
    parts = start_ups + 2 * 2 + sum(0.06 + float(row["wall_ns"]) / 1e9 for row in rows)
    show("a controlled run, over its pauses, operations and starts", (elapsed / parts - 1) * 100, "%", most=3)


def remote_shift(home, what, launcher):
    home.conf("contexts/far", json.dumps({"launcher": launcher, "program": PROGRAM}))
    line = "matmul-500 --executions 1 --sessions 3 --observations 40 --context"
    ratios = [one_median(home, f"{line} far") / one_median(home, f"{line} local") for _ in range(12)]
    show(f"matmul-500 {what}, from local", abs(statistics.median(ratios) - 1) * 100, "%", most=2)


def remote(home):
    if servers.missing("sshd", "slurmd") or os.geteuid():
        return skipped("remote contexts", "sshd and Slurm, as root")
    with servers.sshd() as launcher:
        remote_shift(home, "over ssh", launcher())
    with servers.slurm() as environment:
        home.env.update(environment)
        remote_shift(home, "under Slurm", "srun")
