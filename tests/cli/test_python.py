import statistics
import subprocess
import sys
import timeit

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


def measure(home, source, interpreter=OWN, more=""):
    """The accepted attempts of a small run."""
    home.run(f"run {interpreter} {SMALL} {more} -o r --python", home.write("model.py", source))
    rows = [row for row in home.rows("r") if row["status"] == "accepted"]
    assert len(rows) >= 6
    return rows


def column(rows, name):
    return [float(row[name]) for row in rows]


@pytest.mark.parametrize(
    "source",
    [
        "def run(): return sum((0,))",
        "def setup(): return (0,)\ndef run(items): return sum(items)",
        "async def run(): return sum((0,))",
    ],
)
def test_a_short_function_reads_near_timeit(home, source):
    rows = measure(home, source)
    items = (0,)
    by_timeit = min(timeit.repeat(lambda: sum(items), number=10**5, repeat=5)) * 1e4
    assert statistics.median(column(rows, "repeats")) > 100
    for clock in ("wall_ns", "cpu_ns"):
        assert by_timeit / 3 < min(column(rows, clock)) < by_timeit * 5
    assert statistics.median(column(rows, "page_faults") + column(rows, "allocated_blocks")) < 0.5


@pytest.mark.parametrize("kind", ["def", "async def"])
def test_a_reset_runs_untimed_before_every_call_of_a_batch(home, kind):
    rows = measure(
        home,
        f"""\
        items = []
        {kind} reset():
            assert not items
            items.append(sum(range(5000)))
        def run():
            return items.pop()
        """,
    )
    assert max(column(rows, "repeats")) > 1
    assert min(column(rows, "wall_ns")) < 10_000 and min(column(rows, "cpu_ns")) < 10_000


def test_a_costly_freeing_is_not_timed(home):
    source = "import time\nclass Big:\n    def __del__(self): time.sleep(0.02)\ndef run(): return Big()"
    rows = measure(home, source)
    assert set(column(rows, "repeats")) == {1} and min(column(rows, "wall_ns")) < 1e6


def test_batches_leave_the_hashes_of_a_stateful_function_alike_in_each_block(home):
    rows = measure(home, "import random\ndef run(): return random.random()")
    hashes = [row["output_hash"] for row in rows]
    assert max(column(rows, "repeats")) > 1 and hashes[:3] == hashes[3:] and len(set(hashes)) == 3


def test_a_function_that_batches_use_up_is_explained(home):
    home.write("model.py", "items = list(range(2000))\ndef run(): return items.pop()\n")
    assert "restore it in a reset()" in home.run(f"run {OWN} --python model.py", status=1).stderr


LAZY = """\
import asyncio, concurrent.futures, dataclasses, multiprocessing.pool, threading, time
pool = concurrent.futures.ThreadPoolExecutor(1)
old_pool = multiprocessing.pool.ThreadPool(1)
def work(*_):
    time.sleep(0.02)
    return 7
async def later():
    await asyncio.sleep(0.02)
def items():
    yield work()
async def async_items():
    yield await later()
async def hands_over():
    return [pool.submit(work)]
def started(thread):
    thread.start()
    return thread
class Array:
    def __init__(self): self.future = pool.submit(work)
    def block_until_ready(self): self.future.result()
@dataclasses.dataclass
class Output:
    logits: object
"""


@pytest.mark.parametrize(
    "definition",
    [
        "run = later",
        "run = hands_over",
        "run = items",
        "run = async_items",
        "def run(): return later()",
        "def run(): return asyncio.run(later())",
        "def run(): return asyncio.get_event_loop().run_in_executor(None, work)",
        "def run(): return Array()",
        "def run(): return 1, {'loss': [Output(Array())]}",
        "def run(): return [0] * 5000 + [pool.submit(work)]",
        "def run(): return (pool.submit(work) for _ in range(1))",
        "def run(): return map(work, [1])",
        "def run(): return old_pool.apply_async(work)",
        "def run(): return started(threading.Thread(target=work))",
    ],
)
def test_a_lazy_result_is_waited_for_while_timed(home, definition):
    assert min(column(measure(home, LAZY + definition), "wall_ns")) > 19e6


def test_async_steps_share_one_event_loop(home):
    source = """\
        import asyncio
        async def setup():
            return asyncio.get_running_loop()
        async def reset(loop):
            assert loop is asyncio.get_running_loop()
            await asyncio.sleep(0.1)
        async def run(loop):
            assert loop is asyncio.get_running_loop()
            await asyncio.sleep(0.002)
        """
    assert 2e6 <= min(column(measure(home, source), "wall_ns")) < 100e6


def test_a_stream_in_the_state_is_not_consumed_but_an_endless_result_is_refused(home):
    source = "import itertools\ndef setup(): return {'data': itertools.count()}\n"
    measure(home, source + "def run(state): return next(state['data']), state")
    home.write("endless.py", "import itertools\ndef run(): return itertools.repeat(1)\n")
    assert "had not ended" in home.run(f"run {OWN} --python endless.py", status=1).stderr


@pytest.mark.parametrize("method", ["fork", "spawn", "forkserver"])
def test_a_pool_runs_the_files_functions_and_its_cpu_time_is_the_models(home, method):
    source = f"""\
        import concurrent.futures, multiprocessing, time
        def spin(seconds):
            end = time.process_time() + seconds
            while time.process_time() < end:
                pass
        def setup():
            return concurrent.futures.ProcessPoolExecutor(1, multiprocessing.get_context("{method}"))
        def reset(pool):
            pool.submit(spin, 0.06).result()
        def run(pool):
            return pool.submit(spin, 0.03).result()
        """
    assert 25e6 < statistics.median(column(measure(home, source), "cpu_ns")) < 60e6


def test_the_cpu_time_of_a_child_that_has_ended_is_the_models(home):
    source = """\
        import subprocess, sys
        def run():
            subprocess.run([sys.executable, "-Sc", "import time\\nwhile time.process_time() < 0.05: pass"])
        """
    assert min(column(measure(home, source), "cpu_ns")) > 45e6


def test_pytorch_works_as_in_plain_python(home, frameworks):
    source = """\
        import torch
        torch.set_num_interop_threads(2)
        functions = torch.nn.functional
        def setup():
            return functions.max_pool2d(torch.rand(1, 1, 4, 4), 2, return_indices=True)
        def run(pooled):
            assert not torch.are_deterministic_algorithms_enabled()
            return functions.max_unpool2d(*pooled, 2).to_sparse()
        """
    assert len({row["output_hash"] for row in measure(home, source, frameworks)}) == 1


def test_tensorflow_works_as_in_plain_python_once_it_is_built_from_the_seed(home, frameworks):
    source = """\
        import tensorflow
        assert tensorflow.config.threading.get_inter_op_parallelism_threads() == 0
        weights = tensorflow.random.normal((4,))
        seeds = []
        def run():
            seeds.append(tensorflow.compat.v1.random.get_seed(None)[0])
            assert not any(seeds[1:])
            tensorflow.random.uniform((4,))  # which the deterministic mode refuses without a seed
            return weights
        """
    assert len({row["output_hash"] for row in measure(home, source, frameworks)}) == 1
