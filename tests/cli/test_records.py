import resource
import shutil
import signal

import pytest
from harness import FIXTURES, SMALL, wait_until

PACED = "run mlp-infer-1 --condition paced --executions 4 --sessions 1 --observations 5"


@pytest.fixture
def paced(home):
    home.conf("conditions/paced", "pacing: 60ms")
    return home


def test_a_killed_run_opens_and_resumes(paced):
    process = paced.start(f"{PACED} -o r")
    wait_until(lambda: len(paced.rows("r")) > 5)
    process.kill()
    process.communicate()
    before = (paced / "r/attempts.csv").read_text()
    assert paced.table("coverage", "r")[0]["accepted"] % 5 == 0
    paced.run("run --resume r")
    row = paced.table("coverage", "r")[0]
    assert (row["accepted"], row["blocks"], row["excluded"]) == (20, 4, len(paced.rows("r")) - 20)
    assert (paced / "r/attempts.csv").read_text().startswith(before)


@pytest.mark.parametrize("file", ["attempts", "blocks", "events"])
@pytest.mark.parametrize("cut", [1, 30, 400, 10**6])
def test_a_cut_file_loads_and_resumes(home, file, cut):
    home.run(f"run mlp-infer-1 {SMALL} -o r")
    path = home / f"r/{file}.csv"
    path.write_bytes(path.read_bytes()[:-cut])
    row = home.table("coverage", "r")[0]
    assert row["accepted"] + row["excluded"] == len(home.rows("r"))
    home.run("run --resume r")
    assert home.table("coverage", "r")[0]["accepted"] == 6


def test_a_full_disk_keeps_the_rows_and_resumes(home):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000))

    line = "run mlp-infer-1 --condition fast --executions 9 --sessions 1 --observations 5 -o r"
    assert "cannot write" in home.run(line, preexec_fn=small_disk, status=1).stderr
    assert home.table("coverage", "r")[0]["accepted"] < 45 and not home.processes()
    home.run("run --resume r")
    assert home.table("coverage", "r")[0]["accepted"] == 45


def test_nothing_is_overwritten_or_measured_in_vain(home):
    home.run(f"run mlp-infer-1 {SMALL} -o r")
    before = {path: path.read_bytes() for path in (home / "r").iterdir()}
    assert "already holds a record" in home.refused("run -o r 'touch ran'")
    assert "not empty" in home.refused("run -o config 'touch ran'")
    assert "cannot write" in home.refused("run -o r/manifest.yaml/x 'touch ran'")
    assert "plan differs" in home.refused("run --resume r --observations 9")
    assert "plan differs" in home.refused("run --resume r --preset full")
    home.run(f"run mlp-infer-1 {SMALL} --resume r")
    assert before == {path: path.read_bytes() for path in (home / "r").iterdir()} and not (home / "ran").exists()


def test_a_second_runner_is_refused_and_a_pause_holds(paced):
    process = paced.start(f"{PACED.replace('4', '400')} -o r")
    wait_until(lambda: paced.rows("r"))
    assert "another runner" in paced.refused("run --resume r")
    for number, event in ((signal.SIGUSR1, "paused"), (signal.SIGUSR2, "continued"), (signal.SIGTERM, "stopped")):
        process.send_signal(number)
        wait_until(lambda: paced.rows("r", "events")[-1]["event"] == event)
    assert "--resume r" in process.communicate()[1]


def test_a_records_commands_run_only_with_consent(home):
    home.run(f"run {SMALL} -o r 'touch ran'")
    (home / "ran").unlink()
    (home / "r/blocks.csv").unlink()
    home.run("audit r")
    assert "command: touch ran" in home.refused("run --resume r") and not (home / "ran").exists()
    home.run("run --resume r --yes")
    assert (home / "ran").exists()


def test_blocks_from_other_hardware_are_not_pooled(home):
    def on(model):
        home.write("root/proc/cpuinfo", f"model name\t: {model}\n")
        return {"NOISEFLOOR_SYSROOT": str(home / "root")}

    home.run(f"run mlp-infer-1 {SMALL} -o r", env=on("Chip 1"))
    lines = (home / "r/blocks.csv").read_text().splitlines(keepends=True)
    (home / "r/blocks.csv").write_text("".join(lines[:-1]))
    assert "other hardware" in home.run("run --resume r", env=on("Chip 2")).stderr
    assert [(row["context"], row["machine"][:6]) for row in home.table("blocks", "r")] == [
        ("local", "Chip 1"),
        ("local #2", "Chip 2"),
    ]


def test_records_pool_only_the_same_work(home):
    for record, command in (("a", "true"), ("b", "true"), ("c", "sleep 0")):
        home.run(f"run {SMALL} -o {record} --name job", command)
    assert [(row["scenario"], row["blocks"]) for row in home.table("coverage", "a b c a")] == [
        ("job", 4),
        ("job #2", 2),
    ]


def test_format_1_always_opens(home):
    rows = home.table("coverage", FIXTURES / "format-1")
    assert [(row["accepted"], row["hashes"]) for row in rows] == [(72, 1)] * 4 and sum(
        row["excluded"] for row in rows
    ) > 0
    assert home.json("compare --from", FIXTURES / "format-1-fixed")["comparisons"][0]["verdict"] == "faster"


def test_a_sequential_comparison_of_format_1_keeps_its_figures(home):
    (pair,) = home.json("compare --from", FIXTURES / "format-1-sequential")["comparisons"]
    assert (pair["verdict"], pair["blocks"]) == ("faster", 24)
    assert [pair[key] for key in ("estimate", "low", "high", "total_ratio")] == pytest.approx(
        [0.5743759156531034, 0.5482831085500174, 0.6308912421428775, 0.6017822096154748], rel=1e-12
    )


def as_if_made_here(home, fixture):
    """Copies a record to r, and gives it this machine's hardware and libraries."""
    home.run(f"run mlp-infer-1 {SMALL} -o here")
    shutil.copytree(FIXTURES / fixture, home / "r")
    (home / "r").chmod(0o755)
    ours = home.blocks_done("here")[0]
    swaps = {row[key]: ours[key] for row in home.blocks_done("r") for key in ("machine", "versions") if row[key]}
    for path in (home / "r").iterdir():
        text = path.read_text()
        for theirs, own in swaps.items():
            text = text.replace(theirs, own)
        home.write(f"r/{path.name}", text)


def test_a_stopped_run_of_format_1_resumes(home):
    as_if_made_here(home, "format-1-stopped-run")
    home.run("run --resume r --yes")
    assert [(row["blocks"], row["accepted"]) for row in home.table("coverage", "r")] == [(12, 84)] * 2


def test_a_stopped_comparison_of_format_1_resumes(home):
    as_if_made_here(home, "format-1-stopped-comparison")
    assert home.json("compare --from r", status=1)["comparisons"][0]["blocks"] == 12
    (pair,) = home.json("run --resume r --yes")["comparisons"]
    assert pair["verdict"] == "faster" and pair["blocks"] > 12


@pytest.mark.parametrize(
    "file,old,new,message",
    [
        ("manifest.yaml", "format: 1", "format: 3", "manifest.yaml:1: record format 3 needs a newer"),
        ("attempts.csv", ",accepted,", ",accepted,x", "attempts.csv:2: cell 12"),
        ("blocks.csv", ",started,", ",started,,", "blocks.csv:2: this row has"),
    ],
)
def test_damage_is_located(home, file, old, new, message):
    shutil.copytree(FIXTURES / "format-1", home / "r")
    (home / "r").chmod(0o755)
    home.write(f"r/{file}", (home / "r" / file).read_text().replace(old, new, 1))
    assert message in home.refused("audit r")
