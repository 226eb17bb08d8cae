"""Unusual machines, from simulated /proc and /sys trees; clocks that step; and what counts as the run's own load."""

import os
import re
import shutil
import signal
import sys
import time

import pytest
from harness import PROGRAM, SMALL, wait_until
from stepping_clock import preload_stepping_clock

ONE = "--condition fast --executions 1 --sessions 1 --observations 1"
CPUS = "root/sys/devices/system/cpu"
CGROUP = "root/sys/fs/cgroup"


@pytest.fixture
def simulated(home):
    home.write("root/proc/meminfo", "MemTotal: 4000000 kB\nMemAvailable: 3000000 kB\n")
    home.write("root/proc/cpuinfo", "model name\t: Chip 1\n")
    home.env["NOISEFLOOR_SYSROOT"] = str(home / "root")
    return home


@pytest.fixture
def two_cpus(simulated, needs):
    allowed = os.sched_getaffinity(0)
    needs({0, 1} <= allowed, "CPUs 0 and 1")
    os.sched_setaffinity(0, {0, 1})
    yield simulated
    os.sched_setaffinity(0, allowed)


def describe_cpus(home, *paragraphs):
    home.write("root/proc/cpuinfo", "\n".join(f"processor\t: {cpu}\n{text}\n" for cpu, text in enumerate(paragraphs)))


def arm(part):
    return f"CPU implementer\t: 0x41\nCPU part\t: {part}"


def placement(home, context):
    """The CPUs that a command had, and the record's name for them."""
    home.run(f"run {ONE} --context {context} -o {context} 'grep Cpus_allowed_list /proc/self/status > cpus'")
    return (home / "cpus").read_text().split()[1], home.blocks_done(context)[0]["machine"]


@pytest.mark.parametrize("parts,cpu", [(("0xd05", "0xd0b"), "1"), (("0xd0b", "0xd05"), "0")])
def test_pinned_takes_a_big_core_and_names_it(two_cpus, parts, cpu):
    describe_cpus(two_cpus, *map(arm, parts))
    assert placement(two_cpus, "pinned") == (cpu, "ARM Cortex-A76, 1 CPU, 4 GiB")


def test_the_record_names_every_kind_of_core_in_use(two_cpus):
    describe_cpus(two_cpus, arm("0xd0b"), arm("0xd05"))
    two_cpus.conf("contexts/little", "cpus: [1]")
    assert placement(two_cpus, "little") == ("1", "ARM Cortex-A55, 1 CPU, 4 GiB")
    assert placement(two_cpus, "local") == ("0-1", "1 ARM Cortex-A76 + 1 ARM Cortex-A55, 2 CPUs, 4 GiB")


@pytest.mark.parametrize(
    "files",
    [
        {f"{CPUS}/cpu0/cpu_capacity": "1024", f"{CPUS}/cpu1/cpu_capacity": "400"},
        {f"{CPUS}/cpu0/cpufreq/cpuinfo_max_freq": "5000000", f"{CPUS}/cpu1/cpufreq/cpuinfo_max_freq": "3600000"},
        {**{f"{CPUS}/cpu{cpu}/cpu_capacity": "1024" for cpu in (0, 1)}, "root/sys/devices/cpu_atom/cpus": "1-7"},
    ],
)
def test_hybrid_cores_of_one_name_are_told_apart(two_cpus, files):
    describe_cpus(two_cpus, *["model name\t: Chip 1"] * 2)
    for name, text in files.items():
        two_cpus.write(name, text)
    two_cpus.conf("contexts/slow", "cpus: [1]")
    assert placement(two_cpus, "pinned") == ("0", "Chip 1 (1 fast core), 1 CPU, 4 GiB")
    assert placement(two_cpus, "slow") == ("1", "Chip 1 (1 slow core), 1 CPU, 4 GiB")


def test_a_core_that_boosts_a_little_higher_is_of_the_same_kind(two_cpus):
    describe_cpus(two_cpus, *["model name\t: Chip 1"] * 2)
    two_cpus.write(f"{CPUS}/cpu0/cpufreq/cpuinfo_max_freq", "4800000")
    two_cpus.write(f"{CPUS}/cpu1/cpufreq/cpuinfo_max_freq", "4600000")
    assert placement(two_cpus, "pinned") == ("1", "Chip 1, 1 CPU, 4 GiB")


@pytest.mark.parametrize(
    "files",
    [
        {"cpu.max": "50000 100000"},
        {"cpu.max": "150000 100000"},
        {"cpu/cpu.cfs_quota_us": "50000", "cpu/cpu.cfs_period_us": "100000"},
    ],
)
def test_a_quota_is_part_of_the_machine(two_cpus, files):
    two_cpus.write("root/proc/self/cgroup", "1:cpu,cpuacct:/\n0::/\n")
    two_cpus.run(f"run mlp-infer-1 {SMALL} --threads 2 -o free")
    for name, text in files.items():
        two_cpus.write(f"{CGROUP}/{name}", text)
    two_cpus.run(f"run mlp-infer-1 {SMALL} --threads 2 -o limited")
    assert [row["oversubscribed"] for row in two_cpus.table("coverage", "free limited")] == [False, True]
    assert two_cpus.blocks_done("free")[0]["machine"] == "Chip 1, 2 CPUs, 4 GiB"
    assert "CPU quota" in two_cpus.blocks_done("limited")[0]["machine"]


@pytest.mark.parametrize("own_quota", ["max", "50000"])
@pytest.mark.parametrize("line", [f"run {ONE} 'sh throttle'", "compare --fixed 'sh throttle' 'sh throttle again'"])
def test_an_ancestors_throttling_counts(simulated, line, own_quota):
    simulated.write("root/proc/self/cgroup", "0::/pod/job\n")
    for folder, quota in (("pod", "400000"), ("pod/job", own_quota)):
        simulated.write(f"{CGROUP}/{folder}/cpu.max", f"{quota} 100000")
        simulated.write(f"{CGROUP}/{folder}/cpu.stat", "throttled_usec 0")
    stat = f"{CGROUP}/pod/cpu.stat"
    simulated.write("throttle", f"read key usec < {stat}; echo $key $((usec + 250000)) > {stat}")
    simulated.run(f"{line} -o r")
    assert min(float(row["throttled_s"]) for row in simulated.blocks_done("r")) >= 0.25


def test_throttling_from_outside_a_container_counts(simulated):
    simulated.write("root/proc/self/cgroup", "0::/\n")
    simulated.write(f"{CGROUP}/cpu.stat.local", "throttled_usec 0")
    simulated.run(f"run {ONE} -o r 'echo throttled_usec 250000 > {CGROUP}/cpu.stat.local'")
    assert simulated.blocks_done("r")[0]["throttled_s"] == "0.25"


@pytest.fixture
def stepping(home, needs):
    needs(shutil.which("cc"), "a C compiler")
    preload_stepping_clock(home)
    return home


def assert_times_are_true(home, began):
    times = [float(row["time"]) for file in ("attempts", "blocks", "events") for row in home.rows("r", file)]
    assert began - 1 < min(times) and max(times) < time.time() + 1


@pytest.mark.parametrize("hours", ["123456", "1234"])
@pytest.mark.parametrize("command", [f"run {SMALL}", "compare --fixed true"])
def test_a_step_of_the_wall_clock_adds_no_span(stepping, command, hours):
    began = time.time()
    stepping.run(f"{command} -o r '[ -e hours ] || printf {hours} > hours'")
    assert_times_are_true(stepping, began)


def test_a_step_before_a_resume_adds_no_span(stepping):
    began = time.time()
    process = stepping.start(f"run {SMALL} -o r 'touch began; [ -e hours ] || sleep 1000'")
    wait_until((stepping / "began").exists)
    process.terminate()
    process.communicate()
    stepping.write("hours", "123456")
    stepping.run("run --resume r --yes")
    assert len(stepping.blocks_done("r")) == 2
    assert_times_are_true(stepping, began)


def test_a_runner_keeps_its_conductors_time(stepping):
    stepping.write("hours", "123456")
    preload = stepping.env.pop("LD_PRELOAD")
    stepping.conf("contexts/ahead", f"launcher: env LD_PRELOAD={preload}\nprogram: {PROGRAM}")
    began = time.time()
    stepping.run(f"run {SMALL} --context ahead -o r true")
    assert_times_are_true(stepping, began)


@pytest.mark.parametrize("kind", ["command", "worker"])
@pytest.mark.parametrize("disposition,status", [(signal.SIG_IGN, 0), (signal.SIG_DFL, 1)])
def test_a_hang_up_stops_a_run_unless_it_is_ignored(home, kind, disposition, status):
    wait = "touch began; until [ -e hung-up ]; do sleep 0.05; done"
    scenario = wait if kind == "command" else home.scripted("waits", f"os.system({wait!r}) + 1000")
    process = home.start(
        f"run {SMALL} -o r",
        scenario,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, disposition),
    )
    wait_until((home / "began").exists)
    os.killpg(process.pid, signal.SIGHUP)
    home.write("hung-up", "")
    error = process.communicate()[1]
    assert process.returncode == status, error
    assert status or [row["status"] for row in home.rows("r")] == ["accepted"] * 6


def test_live_descendants_are_not_other_programs(simulated):
    """The worker writes a tree with no lists of children, whose CPUs are busy with three processes of the run."""
    simulated.write("root/proc/stat", "cpu  0 0 0 0 0 0 0 0\nprocesses 1\n")
    simulated.write(
        "tree.py",
        """\
        import os, pathlib
        POOL, GRANDCHILD, SERVER = 5000001, 5000002, 5000003

        def write(name, text):
            path = pathlib.Path("root/proc", name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)

        def advance(n):
            runner, worker = os.getppid(), os.getpid()
            parents = {runner: 1, worker: runner, SERVER: runner, POOL: worker, GRANDCHILD: POOL}
            for pid, parent in parents.items():
                write(f"{pid}/stat", f"{pid} (x) R {parent} {'0 ' * 9}{100 * n * (pid >= POOL)}{' 0' * 10}")
            write("stat", f"cpu  {300 * n} 0 0 0 0 0 0 0\\nprocesses 2\\n")
            return 1000
        """,
    )
    simulated.scripted("pool", "(os.sys.path.append('.'), __import__('tree').advance(n), time.sleep(0.06))[1]")
    simulated.conf("conditions/gated", "gate: {threshold: 20%, window: 20ms}\nlimits: {deferrals: 1}")
    simulated.run("run pool --condition gated --executions 1 --sessions 1 --observations 4 -o r")
    loads = [(row["status"], row["load_before"], row["others_before"]) for row in simulated.rows("r")]
    assert loads[1:] == [("accepted", "1", "0")] * 3


def test_a_setup_steps_server_is_seen_in_the_real_proc(home):
    """Only /proc/stat is simulated: its CPUs are busy for as long as the server has been."""
    (home / "root/proc").mkdir(parents=True)
    home.write("root/proc/stat", "cpu  0 0 0 0 0 0 0 0\n")
    home.write(
        "server.py",
        """\
        import os, time
        def publish():
            for name in filter(str.isdigit, os.listdir("/proc")):
                if not os.path.lexists(f"root/proc/{name}"):
                    os.symlink(f"/proc/{name}", f"root/proc/{name}")
        while True:
            publish()
            with open("next", "w") as stat:
                stat.write(f"cpu  {int(100 * time.process_time())} 0 0 0 0 0 0 0\\n")
            os.replace("next", "root/proc/stat")
        """,
    )
    home.conf("conditions/watched", "gate: {threshold: none, window: 1s}")
    line = "run --condition watched --executions 1 --sessions 1 --observations 3 -o r 'sleep 1' --setup"
    home.run(line, f"{sys.executable} server.py &", env={"NOISEFLOOR_SYSROOT": str(home / "root")})
    last = home.rows("r")[-1]
    assert last["load_before"] == "1" and float(last["others_before"]) < 0.5


def planned(home, size):
    return int(re.search(rf"^  {size}: (\d+)", (home / "r/manifest.yaml").read_text(), re.M)[1])


def run_until_planned(home, line, *more):
    process = home.start(f"{line} -o r", *more)
    wait_until(lambda: home.rows("r", "events") or process.poll() is not None)
    process.terminate()
    return process.communicate()[1]


@pytest.mark.parametrize("cold_calls", [1, 2])
def test_the_trial_sizes_a_worker_from_warm_operations(home, cold_calls):
    home.scripted("cold", f"time.sleep(0.4 * (n <= {cold_calls})) or 1000")
    assert "is cut" not in run_until_planned(home, "run cold")
    assert planned(home, "observations") == 40


def test_the_trial_sizes_a_command_from_warm_runs(home):
    assert "is cut" not in run_until_planned(home, "run '[ -e cache ] || sleep 5; : > cache'")
    assert (planned(home, "executions"), planned(home, "observations")) == (7, 40)


def test_a_start_that_is_slow_only_once_costs_no_blocks(home):
    home.scripted("cached", "os.system('[ -e cache ] || sleep 5; : > cache') + 1000")
    run_until_planned(home, "run cached")
    assert planned(home, "executions") == 7


def test_the_trial_of_a_comparison_times_only_the_model(home):
    """Looking through as many modules as a framework has takes far longer than the operation."""
    home.write(
        "model.py",
        """\
        import sys, time, types
        for number in range(5000):
            sys.modules[f"m{number}"] = module = types.ModuleType(f"m{number}")
            module.__file__ = f"{sys.prefix}/lib/site-packages/m{number}.py"
        first = [0.3]
        def run():
            time.sleep(first.pop() if first else 0.0002)
        """,
    )
    assert "each process runs" not in run_until_planned(home, "compare model.py --env A=1 --env A=2")
    assert planned(home, "observations") == 15


def test_a_cut_is_sized_by_the_request_and_worded_by_the_operation(home):
    home.scripted("batched", "time.sleep(0.1) or 'done\\twall_ns=100000000\\tcpu_ns=1\\trepeats=500'")
    assert "An operation takes about 200 us (a whole observation" in run_until_planned(home, "run batched")
    assert planned(home, "observations") < 15


def test_the_choice_of_a_smaller_scenario_repeats(home):
    """A machine that was once fast enough for the large scenario keeps it, whatever a later trial finds."""
    home.conf("scenarios/large", "kernel: stream\nsize: 2\nsmaller: small")
    home.conf("scenarios/small", "kernel: stream\nsize: 1")
    home.conf("presets/p", "scenarios: [large]\nconditions: [fast]\nbudget: 5s\nshrink: true")
    assert "stands in" not in run_until_planned(home, "run --preset p")
    shutil.rmtree(home / "r")
    speeds = home / "data/noisefloor/speeds"
    speeds.write_text(re.sub(r"=.*", "=1e-7", speeds.read_text()))
    home.conf("presets/p", "scenarios: [large]\nconditions: [fast]\nbudget: 1ms\nshrink: true")
    assert "stands in" not in run_until_planned(home, "run --preset p")
    shutil.rmtree(home / "r")
    speeds.unlink()
    assert "small stands in for large" in run_until_planned(home, "run --preset p")
