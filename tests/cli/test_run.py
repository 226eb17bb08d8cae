import contextlib
import os
import signal
import threading
import time

import pytest
from harness import SMALL, wait_until, write_atomically

NATIVE = "matmul-250,stream-10mb,mlp-infer-1,mlp-infer-32,mlp-train-16"


def test_the_main_job(home):
    result = home.run(f"run --scenario {NATIVE} --threads 1,2 {SMALL} -o r")
    assert "mlp-train-16" in result.stdout and "over 10%" in result.stdout and "\r" not in result.stderr
    coverage = home.table("coverage", "r")
    assert len(coverage) == 10
    for row in coverage:
        assert (row["target"], row["attempts"], row["accepted"], row["hashes"]) == (6, 6, 6, 1)
        assert row["effective_threads"] == (1 if row["scenario"] == "stream-10mb" else row["threads"])
    assert all(float(row["wall_ns"]) > 0 and float(row["peak_rss_kb"]) > 0 for row in home.rows("r"))
    assert "OpenBLAS" in (home / "r/manifest.yaml").read_text()


def test_the_seed_decides_the_output(home):
    for record, seed in (("a", 1), ("b", 1), ("c", 2)):
        home.run(f"run mlp-train-16 {SMALL} --seed {seed} -o {record}")
    first, again, other = (home.rows(record)[0]["output_hash"] for record in "abc")
    assert first == again != other


def test_the_asked_thread_count_beats_an_exported_one(home):
    say = "'echo $OMP_NUM_THREADS $OPENBLAS_NUM_THREADS > seen'"
    exported = {"OMP_NUM_THREADS": "8", "OPENBLAS_NUM_THREADS": "8"}
    home.run(f"run {SMALL} --threads 1 {say}", env=exported)
    assert (home / "seen").read_text() == "1 1\n"
    home.run(f"run {SMALL} {say}", env=exported)
    assert (home / "seen").read_text() == "8 8\n"


def test_oversubscription_is_recorded_and_shown(home):
    assert "oversubscribe" in home.run(f"run matmul-250 {SMALL} --context pinned --threads 4 -o r").stdout
    row = home.table("coverage", "r")[0]
    assert (row["threads"], row["effective_threads"], row["oversubscribed"]) == (4, 4, True)


@contextlib.contextmanager
def simulated_load(home, busy):
    """Keeps a /proc/stat that says BUSY() percent."""
    done = threading.Event()

    def tick():
        used = idle = 0
        while not done.wait(0.002):
            used, idle = used + busy(), idle + 100 - busy()
            write_atomically(home / "root/proc/stat", f"cpu  {used} 0 0 {idle} 0 0 0 0 0 0\n")

    thread = threading.Thread(target=tick)
    thread.start()
    wait_until((home / "root/proc/stat").exists)
    try:
        yield {"NOISEFLOOR_SYSROOT": str(home / "root")}
    finally:
        done.set()
        thread.join()


def test_a_machine_that_is_never_quiet_stops_the_run_resumably(home):
    home.conf("conditions/gated", "gate: {threshold: 60%, window: 500ms, backoff: 10ms}\nlimits: {deferrals: 3}")
    with simulated_load(home, lambda: 90) as env:
        result = home.run(
            "run mlp-infer-1 --condition gated --executions 3 --sessions 1 --observations 2 -o r", env=env, status=1
        )
    assert "never quiet" in result.stderr and "--resume" in result.stderr
    assert [float(row["backoff_s"]) for row in home.rows("r")] == [0.01, 0.02, 0.03] * 2
    assert {(row["status"], row["others_before"]) for row in home.rows("r")} == {("deferred", "0.9")}
    assert "gate stayed shut" in home.table("coverage", "r")[0]["reason"]
    with simulated_load(home, lambda: 10) as env:
        home.run("run --resume r", env=env)
    row = home.table("coverage", "r")[0]
    assert (row["accepted"], row["deferred"], row["excluded"]) == (6, 0, 6)


def test_the_busy_context_loads_the_machine_and_says_so(home):
    home.conf("contexts/heavy", "load: {busy: 60s, quiet: 1ms}")
    home.conf(
        "conditions/gated",
        "gate: {threshold: 60%, window: 500ms}\npacing: 200ms\nlimits: {deferrals: 1, short_blocks: 1}",
    )
    home.run("run mlp-infer-1 --context heavy --condition gated --executions 1 --observations 40 -o r", status=1)
    assert home.rows("r")[-1]["status"] == "deferred" and "synthetic load" in (home / "r/events.csv").read_text()
    assert not home.processes()


@pytest.mark.parametrize(
    "answer,counts,message",
    [
        ("0 if n == 2 else 5", (6, 2, 0), None),
        ('"failed\\tmessage=flaky" if n == 2 else 5', (6, 0, 2), None),
        ("-1", (0, 3, 0), "3 invalid attempts"),
        ('"failed\\tmessage=broken"', (0, 0, 3), "broken"),
        ('"garbage"', (0, 0, 1), "outside the protocol"),
        ('"ready"', (0, 0, 1), "out of turn"),
        ('"x" * 10**7', (0, 0, 1), "over the limit"),
        ("os.abort() if n == 3 else 5", (4, 0, 2), "signal 6"),
        ("time.sleep(1000)", (0, 0, 1), "timed out"),
    ],
)
def test_workers_that_misbehave(home, answer, counts, message):
    timeout = "--timeout 0.5" if "sleep" in answer else ""
    result = home.run(f"run {SMALL} {timeout} -o r", home.scripted("odd", answer), status=1 if message else 0)
    row = home.table("coverage", "r")[0]
    assert (row["accepted"], row["invalid"], row["failed"]) == counts and row["attempts"] == sum(counts)
    assert (message or "") in result.stderr and not home.processes()


def test_an_attempt_during_which_the_run_was_suspended_is_invalid(home):
    until_go = 'any(time.sleep(0.01) for _ in iter(lambda: os.path.exists("go"), True))'
    wait = f'n == 2 and open("waiting", "w") and {until_go} or 5'
    process = home.start(
        "run --condition fast --executions 1 --sessions 1 --observations 3 -o r",
        home.scripted("slow", wait),
        start_new_session=True,
    )
    wait_until((home / "waiting").exists)
    os.killpg(process.pid, signal.SIGSTOP)
    os.killpg(process.pid, signal.SIGCONT)
    home.write("go", "")
    process.communicate()
    assert [row["status"] for row in home.rows("r")] == ["accepted", "invalid", "accepted", "accepted"]


def test_spread_spaces_the_executions(home):
    started = time.time()
    home.run(f"run mlp-infer-1 {SMALL} --spread 1s -o r")
    assert float(home.blocks_done("r")[1]["time"]) >= started + 1


def test_two_contexts_on_one_machine_take_turns(home):
    home.run(f"run mlp-infer-1 {SMALL} --context local,pinned -o r")
    order = [row["context"] for row in sorted(home.rows("r"), key=lambda row: float(row["time"]))]
    assert order == [order[0]] * 6 + [order[-1]] * 6 and order[0] != order[-1]
    assert home.table("roles", "r")[0]["contexts"] == 2


def test_the_gate_table_has_a_row_for_each_setting(home):
    home.run(
        "run --preset gate-study --scenario mlp-infer-1 --executions 1 --sessions 1 --observations 2 -o r",
        env={"NOISEFLOOR_SYSROOT": str(home / "nothing")},
    )
    assert [(row["gate"], row["deferred_share"]) for row in home.table("gate", "r")] == [
        (None, 0),
        (0.6, 0),
        (0.8, 0),
        (0.95, 0),
    ]
