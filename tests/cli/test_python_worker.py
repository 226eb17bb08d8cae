"""The Python worker's side of the protocol, spoken to as the runner speaks."""

import subprocess
import sys

import pytest
from harness import FRAMEWORK_PYTHON, PATIENCE, SOURCE

SETTINGS = {f"NOISEFLOOR_{name}": "1" for name in ("SIZE", "BATCH", "THREADS", "SEED")}
COUNTER = "import time\ncalls = 0\ndef run():\n    global calls\n    calls += 1\n    {}\n    return calls\n"


def ask(home, source, *requests, python=sys.executable, env=None):
    """The fields of `ready`, and of the answer to each request."""
    worker = [python, "-B", SOURCE / "kernels/python/worker.py", "file", home.write("model.py", source)]
    replies = subprocess.run(
        ["sh", "-c", 'exec "$@" 3<&0 4>&1 >&2', "sh", *worker],
        input="".join("\t".join(["run", *request.split()]) + "\n" for request in requests),
        cwd=home.path,
        env={**home.env, **SETTINGS, "CUDA_VISIBLE_DEVICES": "", "NOISEFLOOR_SYSROOT": home.path, **(env or {})},
        stdout=subprocess.PIPE,
        text=True,
        timeout=PATIENCE,
    ).stdout
    lines = [line.split("\t") for line in replies.splitlines()]
    assert [line[0] for line in lines] == ["ready"] + ["done"] * len(requests), replies
    return [dict(field.split("=", 1) for field in line[1:]) for line in lines]


def test_a_look_times_warm_calls_and_hashes_the_first(home):
    _, quick = ask(home, COUNTER.format("calls == 1 and time.sleep(0.1)"), "look=1")
    _, slow = ask(home, COUNTER.format("time.sleep(0.06); assert calls <= 4"), "look=1")
    assert int(quick["batch"]) > 100 and int(quick["wall_ns"]) / int(quick["repeats"]) < 1e5
    assert (slow["batch"], slow["repeats"]) == ("1", "1") and "note.batch" not in slow
    assert quick["whole"] == slow["whole"] and "imports.own" in slow and "loop's own" in quick["note.batch"]


def test_batches_begin_after_a_slow_first_call(home):
    _, first, _, third = ask(home, COUNTER.format("calls == 1 and time.sleep(0.05)"), "", "", "")
    assert int(first["wall_ns"]) > 50e6 and int(third["repeats"]) > 100
    assert (first["out.value"], third["out.value"]) == ("1", "3")


def test_the_runner_may_choose_the_batch(home):
    _, *replies = ask(home, COUNTER.format("pass"), "batch=300", "batch=1", "batch=300 at_least_ns=20000000")
    assert [reply["repeats"] for reply in replies[:2]] == ["300", "1"] and int(replies[2]["wall_ns"]) >= 20e6
    assert [reply["out.value"] for reply in replies] == ["1", "2", "3"]


def test_calls_that_grow_slower_are_pointed_out(home):
    assert "reset()" in ask(home, COUNTER.format("sum(range(calls))"), *[""] * 40)[-1]["note.growth"]


def whole(home, expression, **options):
    helpers = """\
import collections, time
class Slotted:
    __slots__ = ("value",)
    def __init__(self, value): self.value = value
def nested(value):
    for _ in range(5000):
        value = [value]
    return value
def cyclic(value):
    items = [value]
    items.append(items)
    return items
def changed(array, value):
    array[7, 13] = value
    return array
"""
    return ask(home, f"{helpers}def run(): return {expression}\n", "look=1", **options)[1]["whole"]


@pytest.mark.parametrize(
    "shape",
    [
        "[0.0] * 777 + [{}] + [0.0] * 9000",
        "{{**dict.fromkeys(range(5000), 0), 999: {}}}",
        "collections.deque([Slotted({})])",
        "{{'a', 'b', 'c', {}}}, {{'elapsed': time.time()}}, object()",
        "nested({})",
        "cyclic({})",
        "(value for value in [0] * 99 + [{}])",
    ],
)
def test_the_whole_hash_sees_every_element_to_ten_decimals(home, shape):
    one, near, other = (whole(home, shape.format(value)) for value in ("1", "1 + 1e-13", "1 + 1e-9"))
    assert one == near != other


def test_the_whole_hash_sees_every_element_of_an_array(home, needs):
    needs(subprocess.run([FRAMEWORK_PYTHON, "-c", "import numpy"]).returncode == 0, "NumPy")
    zero, near, other, large, larger = (
        whole(home, f"changed(__import__('numpy').zeros((1500, 1000), {kind}), {value})", python=FRAMEWORK_PYTHON)
        for kind, value in (("int", 0), ("float", -1e-13), ("float", 1e-9), ("int", 2**60), ("int", 2**60 + 1))
    )
    assert zero == near != other and large != larger


@pytest.mark.parametrize(
    "source,device,told",
    [
        ("import torch\ndevice = 'cuda' if torch.cuda.is_available() else 'cpu'", None, True),
        ("import helper", None, True),
        ("import torch", "dev/nvidia0", True),
        ('"""Not for a GPU."""\nimport torch  # no cuda', None, False),
        ("", "dev/nvidia0", False),
    ],
)
def test_a_hidden_gpu_is_said_only_where_it_matters(home, source, device, told):
    stand_in = "__version__ = '0'\nmanual_seed = get_num_threads = bool\nclass cuda: is_available = bool\n"
    home.write("site-packages/torch.py", stand_in)
    home.write("helper.py", "def devices(config): return config.list_physical_devices('GPU')\n")
    if device:
        home.write(device, "")
    (ready,) = ask(home, source + "\ndef run(): pass\n", env={"PYTHONPATH": "site-packages", "OMP_NUM_THREADS": "2"})
    assert ("note.gpu" in ready) == told
