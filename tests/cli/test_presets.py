import pytest
from harness import SMALL, SOURCE


@pytest.mark.parametrize("preset", ["full", "paper"])
def test_the_papers_grid_has_its_size(home, preset):
    rows = home.json(f"run --dry-run --preset {preset}")
    assert [(row["condition"], row["observations"]) for row in rows] == [("controlled", 43200), ("reference", 43200)]
    assert rows[0]["least_seconds"] == pytest.approx(43200 * 0.11 + 90)


def test_a_dry_run_runs_nothing(home):
    assert "at least 2.0 h" in home.run("run --dry-run --spread 2h 'touch ran'").stdout
    assert not (home / "ran").exists() and not (home / "data").exists()


@pytest.mark.parametrize(
    "text,message",
    [
        ("seed: 1\nexecutons: 3", "p.yaml:2: unknown key 'executons'; did you mean 'executions'?"),
        ("scenarios:\n  - matmul-50", "p.yaml:2: unknown scenario 'matmul-50'; did you mean 'matmul-500'?"),
        ("\nsessions: many", "p.yaml:2: 'sessions' must be a whole number"),
        ("sessions: [1]", "p.yaml:1: 'sessions' takes a single value"),
        ("threads: [0]", "p.yaml:1: 'threads' must be from 1 to 1024"),
        ("seed: 1\nSeed: 2", "p.yaml:2: the key 'seed' is given twice"),
        ("conditions:\n  - name: a\n    gate: {threshold: 0.8}", "p.yaml:3: 'threshold: 0.8' is ambiguous"),
        ("scenarios:\n  - {name: a, kernel: matmull}", "p.yaml:2: unknown kernel 'matmull'; did you mean 'matmul'?"),
        ("scenarios:\n  - {name: a, kernel: matmul}", "p.yaml:2: scenario 'a' needs a 'size'"),
        ("scenarios:\n\t- a", "p.yaml:2: not valid YAML"),
        ("a: " + "[" * 100, "p.yaml:1: nested deeper than the limit"),
        (
            "a: &a [x, x]\n"
            + "".join(f"{chr(98 + i)}: &{chr(98 + i)} [{f'*{chr(97 + i)}, ' * 9}]\n" for i in range(12)),
            "over the limit",
        ),
    ],
)
def test_faults_name_the_file_line_and_cure(home, text, message):
    assert message in home.refused("run --dry-run --preset", home.write("p.yaml", text))


def test_presets_as_people_save_them(home):
    clean = home.write("clean.yaml", "scenarios: [matmul-250]\nthreads: [1, 2]\nexecutions: 2\n")
    (home / "saved.YML").write_bytes(
        b"\xef\xbb\xbf---\r\n# mine\r\nScenarios: MatMul-250\r\n\r\nTHREADS: 1-2\r\nexecutions: '2'"
    )
    assert home.run("run --dry-run --preset saved.YML").stdout == home.run("run --dry-run --preset", clean).stdout


def test_users_files_are_listed_with_their_faults(home):
    home.conf("contexts/broken", "cpus: [1000]")
    home.conf("scenarios/huge", "kernel: matmul\nsize: 900000")
    rows = {row["name"]: row for row in home.json("list --interpreter /nonexistent/python")}
    assert rows["quick"]["status"] == rows["fast"]["status"] == "ok"
    assert "CPU 1000" in rows["broken"]["description"] and "of memory" in rows["huge"]["description"]
    assert rows["torch-infer-32"]["status"] == rows["paper"]["status"] == "unavailable"


def test_command_scenarios_with_steps_and_parameters(home):
    (home / "presets/work").mkdir(parents=True)
    home.write(
        "presets/p.yaml",
        """\
        scenarios:
          - name: say
            command: echo {word} $WHO >> log
            parameters: {word: [a, b]}
            dir: work
            env: {WHO: me}
            setup: echo setup >> log
            prepare: echo prepare >> log
            cleanup: echo cleanup >> log
        """,
    )
    home.run("run --preset presets/p.yaml --condition fast --executions 1 --sessions 1 --observations 2 -o r")
    first, second = (row["scenario"][-1] for row in home.blocks_done("r"))
    expected = [line for word in (first, second) for line in ("setup", *["prepare", f"{word} me"] * 3, "cleanup")]
    assert (home / "presets/work/log").read_text().splitlines() == expected


def test_a_context_sets_cpus_niceness_and_environment(home):
    home.conf("contexts/meek", "cpu_count: 1\nnice: 19\nenv: {WHO: me}")
    home.run(f"run {SMALL} --context meek 'echo $(nproc) $(nice) $WHO > seen'")
    assert (home / "seen").read_text() == "1 19 me\n"


def test_cut_offs_come_from_the_config(home):
    home.study("s.csv", ["c,k,s,1"], blocks=8)
    home.conf("method", "claims: {strong_blocks: 8}")
    assert home.table("claims", "s.csv")[0]["support"] == "strong"


@pytest.mark.parametrize("name", ["ssh", "slurm"])
def test_the_example_contexts_load(home, name):
    assert "launcher" in home.run("run --dry-run --context", SOURCE / f"conf/examples/{name}.yaml").stdout
