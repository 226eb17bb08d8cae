import json
import os
import signal
import subprocess

import pytest
import servers
from harness import PROGRAM, SMALL, wait_until

LONG = "--condition paced --executions 3 --sessions 1 --observations 12"


@pytest.fixture(scope="module")
def ssh(needs):
    needs(not servers.missing("sshd", "ssh"), "sshd")
    with servers.sshd() as launcher:
        yield launcher


@pytest.fixture(scope="module")
def cluster(needs):
    needs(not servers.missing("slurmctld", "slurmd", "munged", "srun") and os.geteuid() == 0, "Slurm, as root")
    with servers.slurm() as environment:
        yield environment


def context(home, launcher, name="far", **keys):
    home.conf("conditions/paced", "pacing: 110ms")
    home.conf(f"contexts/{name}", json.dumps({"launcher": launcher, "program": PROGRAM, **keys}))


@pytest.fixture(params=["ssh", "srun"])
def far(request, home):
    if request.param == "srun":
        home.env.update(request.getfixturevalue("cluster"))
    context(home, request.getfixturevalue("ssh")() if request.param == "ssh" else "srun")
    return request.param


def start_mid_block(home, contexts="far"):
    process = home.start(f"run mlp-infer-1 {LONG} --context {contexts} -o r")
    wait_until(lambda: sum(row["context"] == "far" for row in home.rows("r")) > 13)
    return process


def launcher_pid(home, name):
    return next(pid for pid, line in sorted(home.processes().items()) if line.startswith(name))


def assert_resumes(home, arrived):
    wait_until(lambda: not home.processes(), home.processes)
    assert home.rows("r")[: len(arrived)] == arrived
    home.run("run --resume r --yes")
    assert {row["accepted"] for row in home.table("coverage", "r")} == {36}


def test_any_command_text_arrives_intact(home, far):
    text = "a  'b' \"c\" $HOME `d` \\ é\n; #"
    home.run(
        f"run {SMALL} --context local,far -o r --name say --env", f"TEXT={text}", 'printf %s "$TEXT" > "seen $PPID"\n'
    )
    assert {path.read_text() for path in home.path.glob("seen*")} == {text}
    assert [(row["context"], row["accepted"]) for row in home.table("coverage", "r")] == [("local", 6), ("far", 6)]


def test_a_comparison_runs_wholly_on_the_far_side(home, far):
    assert home.json("compare --fixed --context far -o r true true")["comparisons"][0]["blocks"] == 24
    assert {row["context"] for row in home.rows("r")} == {"far"}


def test_a_link_cut_in_mid_block(home, far):
    process = start_mid_block(home, "far,local")
    arrived = home.rows("r")
    if far == "ssh":
        os.kill(launcher_pid(home, "ssh"), signal.SIGKILL)
    else:
        subprocess.run(["scancel", "--partition=all"], env=home.env, check=True)
    assert "--resume" in process.communicate()[1] and process.returncode == 1
    assert home.table("coverage", "r --context local")[0]["accepted"] == 36
    assert_resumes(home, arrived)


def test_a_silent_link_ends_both_sides(home, ssh):
    context(home, ssh(), heartbeat="4s")
    home.conf("conditions/paced", "pacing: 110ms")
    process = home.start(f"run {LONG} --context far -o r 'touch began; [ -e again ] || sleep 1000'")
    wait_until((home / "began").exists)
    frozen = [process.pid, launcher_pid(home, "ssh")]
    for pid in frozen:
        os.kill(pid, signal.SIGSTOP)
    wait_until(lambda: sorted(home.processes()) == sorted(frozen), home.processes)
    os.kill(process.pid, signal.SIGCONT)
    assert "silent" in process.communicate()[1]
    home.write("again", "")
    assert_resumes(home, [])


def test_contexts_on_different_machines_run_at_once(home, ssh):
    home.write("elsewhere/proc/sys/kernel/random/boot_id", "another machine")
    context(home, f"env NOISEFLOOR_SYSROOT={home / 'elsewhere'} {ssh()}", env={"ME": "far", "OTHER": "near"})
    home.conf("contexts/near", "env: {ME: near, OTHER: far}")
    home.run(f"run {SMALL} --context near,far --timeout 60 -o r 'touch $ME; until [ -e $OTHER ]; do sleep 0.1; done'")
    assert len(home.blocks_done("r")) == 4


@pytest.mark.parametrize(
    "options,program,message",
    [
        ("-o UserKnownHostsFile=/dev/null", PROGRAM, "does not trust that host's key"),
        ("-o PubkeyAuthentication=no", PROGRAM, "could not log in without a question"),
        ("", "noisefloor-absent", "not installed there"),
        ("", "/bin/true", "not a noisefloor that speaks"),
        ("", "{home}/newer", "speaks stream format 99"),
    ],
)
def test_a_far_side_that_cannot_serve_says_why(home, ssh, options, program, message):
    home.write("newer", "#!/bin/sh\nprintf '\\n@noisefloor hello 99 x\\n'; cat\n")
    (home / "newer").chmod(0o755)
    context(home, ssh(options), program=program.format(home=home.path))
    error = home.run(f"run mlp-infer-1 {SMALL} --context far,local -o r", status=1).stderr
    assert message in error and "\033" not in error and len(home.blocks_done("r")) == 2


@pytest.mark.parametrize(
    "options,keys,cpus",
    [
        ("", {}, 2),
        ("--exclusive", {}, 2),
        ("--overcommit", {}, 2),
        ("-N1 -n1", {}, 2),
        ("", {"cpu_count": 1}, 1),
        ("", {"cpus": [1]}, 1),
        ("--cpus-per-task=1", {}, 1),
        ("--oversubscribe", {"cpu_count": 2}, 2),
    ],
)
def test_srun_gives_the_nodes_cpus_or_those_asked_for(home, cluster, needs, options, keys, cpus):
    needs({0, 1} <= os.sched_getaffinity(0), "CPUs 0 and 1")
    home.env.update(cluster)
    context(home, f"srun {options}", **keys)
    home.run(f"run {SMALL} --context far -o r 'echo $(nproc) $SLURM_JOB_CPUS_PER_NODE > seen'")
    assert (home / "seen").read_text() == f"{cpus} 2\n" and len(home.blocks_done("r")) == 2
