"""Energy against a simulated powercap tree. No test here has met real RAPL."""

import contextlib
import threading
import time

import pytest
from harness import wait_until, write_atomically

ZONE = "root/sys/class/powercap/intel-rapl:0"


@pytest.fixture
def metered(home):
    for name, text in (("name", "package-0"), ("max_energy_range_uj", "100000000"), ("energy_uj", "0")):
        home.write(f"{ZONE}/{name}", text)
    home.write("root/sys/class/thermal/thermal_zone0/temp", "45000")
    home.env["NOISEFLOOR_SYSROOT"] = str(home / "root")
    home.write(
        "spend",
        f"""\
        echo $(( ($(cat {ZONE}/energy_uj) + $1 * 1000000) % 100000000 )) > counter
        mv counter {ZONE}/energy_uj
        echo >> runs
        sleep 0.1
        """,
    )
    return home


@contextlib.contextmanager
def drawing(home, watts):
    done = threading.Event()

    def advance():
        joules, last = 0.0, time.monotonic()
        while not done.wait(0.001):
            joules += watts() * -(last - (last := time.monotonic()))
            write_atomically(home / ZONE / "energy_uj", str(int(joules * 1e6) % 100000000))

    thread = threading.Thread(target=advance)
    thread.start()
    wait_until(lambda: (home / ZONE / "energy_uj").read_text() != "0")
    try:
        yield
    finally:
        done.set()
        thread.join()


@pytest.mark.parametrize("warmup,runs", [("", 6), ("--warmup 0", 5), ("--warmup 3", 8)])
def test_a_command_gets_five_runs_and_a_summary(metered, warmup, runs):
    result = metered.run(f"run --energy --idle 0.05 {warmup} -o r 'sh spend 30'")
    assert "5 runs after" in result.stdout and "30.0 J +/- 0 J above idle" in result.stdout and "HIGH" in result.stdout
    assert len((metered / "runs").read_text()) == runs
    assert {(row["condition"], row["energy_raw_j"], row["temperature_c"]) for row in metered.rows("r")} == {
        ("steady+energy", "30", "45")
    }
    assert metered.table("dispersion", "r --metric energy")[0]["mean"] == 30


def test_a_counter_that_wraps_many_times_in_one_run(metered):
    with drawing(metered, lambda: 100):
        metered.run("run --energy --idle 1 --warmup 0 --observations 1 --executions 1 --sessions 1 -o r 'sleep 4'")
    row = metered.rows("r")[0]
    assert float(row["energy_raw_j"]) > 300 and float(row["watts"]) == pytest.approx(100, rel=0.2)


def test_less_than_idle_is_not_distinguishable(metered):
    with drawing(metered, lambda: 1 if (metered / "running").exists() else 10):
        result = metered.run("run --energy --idle 1 -o r 'touch running; sleep 0.2'")
    assert "LOW: not distinguishable from idle" in result.stdout
    assert metered.table("energy", "r")[0]["raw_mean"] > 0


def test_a_short_kernel_is_repeated_and_divided(metered):
    metered.run("run --energy --idle 0.05 mlp-infer-1 --executions 1 --sessions 1 --observations 1 -o r")
    row = metered.rows("r")[0]
    assert float(row["repeats"]) > 1 and float(row["repeats"]) * float(row["wall_ns"]) >= 0.999e8


def test_energy_can_be_compared_unless_it_reads_zero(metered):
    metered.conf("method", "compare: {least_blocks: 9}")
    line = "compare --metric energy --idle 0.01 --warmup 0 'sh spend 2'"
    assert metered.json(line, "sh spend 3")["comparisons"][0]["estimate"] == pytest.approx(1.5)
    assert "--metric wall" in metered.run(line, "sh spend 0", status=1).stderr


def test_without_rapl_nothing_is_measured(home):
    error = home.refused("run --energy -o r 'touch ran'", env={"NOISEFLOOR_SYSROOT": str(home.path)})
    assert "no RAPL" in error and not (home / "ran").exists() and not (home / "r").exists()


@pytest.mark.parametrize("vendor,joules", [("AuthenticAMD", 20), ("HygonGenuine", 20), ("GenuineIntel", 40)])
def test_dies_mirror_their_package_on_amd_and_add_up_on_intel(home, vendor, joules):
    home.write("root/proc/cpuinfo", f"vendor_id\t: {vendor}\n")
    zones = {f"intel-rapl:{zone}": f"package-{(1, 10)[zone // 2]}-die-{zone % 2}" for zone in range(4)}
    for zone, name in {**zones, "intel-rapl-mmio:0": "package-1"}.items():
        for file, text in (("name", name), ("max_energy_range_uj", "1000000000"), ("energy_uj", "0")):
            home.write(f"root/sys/class/powercap/{zone}/{file}", text)
    home.write("spend", "for f in root/sys/class/*/*/energy_uj; do expr $(cat $f) + 10000000 > new; mv new $f; done")
    home.run("run --energy --idle 0.05 -o r 'sh spend; sleep 0.1'", env={"NOISEFLOOR_SYSROOT": str(home / "root")})
    assert {float(row["energy_raw_j"]) for row in home.rows("r")} == {joules}
