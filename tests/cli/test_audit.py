import math
import subprocess

import pytest
from harness import FIXTURES, rows_of

ORACLE_OPTIONS = {
    "claims": "--rule single,mean-10,median-5,min-3,mean-all",
    "exceedance": "--rule single,mean-5,median-10 --pairing cross-block,adjacent,within-execution",
    "dispersion": "",
    "ordering": "",
}
KEYS = ("scenario", "rule", "pairing", "threshold", "block")


@pytest.mark.parametrize("table", ORACLE_OPTIONS)
@pytest.mark.parametrize("data,skip", [("quiet-machine", 5), ("awkward", 0)])
def test_agrees_with_brute_force(home, table, data, skip):
    expected = rows_of((FIXTURES / "oracle" / f"{data}-{table}.csv").read_text())
    line = f"audit --table {table} --skip {skip} {ORACLE_OPTIONS[table]} --format csv"
    ours = {tuple(map(row.get, KEYS)): row for row in rows_of(home.run(line, FIXTURES / f"{data}.csv").stdout)}
    assert len(ours) == len(expected)
    for want in expected:
        got = ours[tuple(map(want.get, KEYS))]
        for column in want.keys() - set(KEYS):
            if column == "support" or want[column] == "":
                assert got[column] == want[column], (want, column)
            else:
                tolerance = 1e-4 if column == "noise_floor" else 1e-6
                assert float(got[column]) == pytest.approx(float(want[column]), rel=1e-6, abs=tolerance), (want, column)


def test_draws_stand_beside_the_exact_rate_whatever_the_order(home):
    line = f"--skip 5 --draws 5000 --pairing all {FIXTURES}/quiet-machine.csv"
    rows = home.table("exceedance", line)
    assert len(rows) == 5 * 4 * 3
    for row in (row for row in rows if row["pairing"] != "random-split"):
        assert abs(row["rate"] - row["exact"]) <= 4 * math.sqrt(row["exact"] * (1 - row["exact"]) / 5000) + 1e-3
    assert home.table("exceedance", line, "--scenario=tf-train-16") == [
        r for r in rows if r["scenario"] == "tf-train-16"
    ]
    assert home.table("exceedance", line, "--seed=1") != rows


def test_many_alike_observations_do_not_make_up_for_blocks(home):
    home.study("few.csv", ["c,k,s,1"], blocks=4, length=2000)
    home.study("apart.csv", ["c,k,s,1"], length=200, value=lambda s, block, order: 1000 + 100 * block + order % 3)
    assert {row["support"] for row in home.table("claims", "few.csv --rule mean-all")} == {"insufficient"}
    rates = {row["pairing"]: row["rate"] for row in home.table("exceedance", "apart.csv --pairing all --threshold 20")}
    assert rates["cross-block"] > 0.6 > 0.3 > rates["random-split"]


@pytest.mark.parametrize("value", [lambda *_: 0, lambda *_: 20e6, lambda s, b, order: 30e6 if order == 7 else 20e6])
def test_a_coarse_clock_is_never_strong(home, value):
    home.study("coarse.csv", ["c,k,s,1"], value=value)
    assert {row["support"] for row in home.table("claims", "coarse.csv")} == {"insufficient"}


def test_one_block_is_within_one_run(home):
    home.study("one.csv", ["c,k,s,1"], blocks=1, length=40, value=lambda s, b, order: 1000 if order < 30 else 2000)
    row = home.table("claims", "one.csv")[0]
    assert (row["blocks"], row["rate"], row["se"], row["noise_floor"]) == (1, 0.5, None, None)
    assert row["scope"] == "within one run"


def test_short_blocks_fall_back_unless_a_rule_is_asked_for(home):
    home.study("short.csv", ["c,k,s,1"], length=4)
    assert home.table("claims", "short.csv")[0]["rule"] == "mean-3"
    assert home.table("claims", "short.csv --rule mean-10")[0]["rate"] is None
    assert "fewer than two eligible blocks" in home.table("coverage", "short.csv --rule mean-10")[0]["reason"]


def test_inputs_add_blocks_but_never_pool_contexts_or_count_twice(home):
    home.study("a.csv", ["here,k,s,1"], blocks=6)
    home.study("b.csv", ["here,k,s,1", "there,k,s,1"], blocks=6, value=lambda s, b, order: 1100 + order)
    rows = home.table("claims", "a.csv b.csv --threshold 5")
    assert [(row["context"], row["blocks"], row["n_obs"]) for row in rows] == [("here", 12, 60), ("there", 6, 60)]
    assert home.table("exceedance", "a.csv b.csv --pairing within-execution --threshold 5")[0]["rate"] == 0
    twice = home.run("audit a.csv a.csv --format csv")
    assert rows_of(twice.stdout)[0]["blocks"] == "6" and "counted once" in twice.stderr


def test_rates_are_derived_before_averaging(home):
    home.study("rates.csv", ["c,k,matmul-500,1"], value=lambda s, b, order: 1e6 * (1 + order % 2))
    row = home.table("dispersion", "rates.csv --metric rate")[0]
    assert (row["metric"], row["mean"], row["max"]) == ("gflops", 187.5, 250)
    assert "it has wall" in home.refused("audit rates.csv --metric energy")


def test_phases_roles_and_contrast(home):
    cells = [f"{context},{condition},matmul-500,1" for context in "ab" for condition in ("controlled", "reference")]
    home.study(
        "grid.csv", cells, length=30, value=lambda s, b, order: 9000 if order == 0 else 1000 + (s + 1) * (order % 2)
    )
    phases = home.table("phases", "grid.csv --context a --condition controlled")
    assert [row["skip"] for row in phases] == [0, 5, 10, 20, 0] and phases[1]["cv_change"] > 0.99
    cvs = [row["cv"] for row in home.table("dispersion", "grid.csv --skip 5 --condition controlled")]
    role = home.table("roles", "grid.csv --skip 5")[0]
    assert (role["role"], role["context_min"], role["context_max"]) == ("matrix", *cvs)
    assert role["median"] == pytest.approx(sum(cvs) / 2)
    assert [(row["condition"], row["other"]) for row in home.table("contrast", "grid.csv")] == [
        ("controlled", "reference")
    ] * 2
    assert "not a cause" in home.run("audit grid.csv --table contrast").stdout


def test_covariates_are_rank_correlations(home):
    home.write("c.csv", "wall_ns,page_faults,steal\n" + "".join(f"{n * n},{n},{-n}\n" for n in range(1, 20)))
    assert [row["spearman"] for row in home.table("covariates", "c.csv")] == pytest.approx([1, -1])


TABLES = (
    "claims matrix exceedance dispersion coverage ordering screens phases covariates roles contrast gate energy blocks"
)


@pytest.mark.parametrize("table", TABLES.split())
def test_every_table_in_every_format(home, table):
    line = f"audit {FIXTURES}/format-1 --table {table} --metric all"
    assert max(map(len, home.run(line, env={"COLUMNS": "60"}).stdout.splitlines())) <= 60
    rows = home.json(line)
    assert rows and len(rows) == len(rows_of(home.run(line, "--format=csv").stdout))
    assert home.run(line, "--format=markdown").stdout.count("\n|") == len(rows) + 2


def test_exports_do_not_follow_the_locale(home, needs):
    made = subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", home / "de_DE.UTF-8"], capture_output=True)
    needs(made.returncode == 0, "locale sources")
    german = {"LOCPATH": str(home.path), "LC_ALL": "de_DE.UTF-8"}
    assert subprocess.run(["/usr/bin/printf", "%.1f", "1"], env=german, capture_output=True).stdout == b"1,0"
    for kind in ("text", "csv", "json", "markdown", "html"):
        line = f"audit {FIXTURES}/format-1 --scenario mlp-infer-1 --format {kind}"
        assert home.run(line, env=german).stdout == home.run(line, env={"LC_ALL": "C"}).stdout
