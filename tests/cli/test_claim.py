import pytest
from harness import FIXTURES, SOURCE


def test_a_stated_claim_has_every_item(home):
    text = home.run("claim --difference 10%", SOURCE / "conf/example").stdout
    for item in (
        "10%",
        "context busy",
        "condition controlled",
        "phase configured",
        "rule mean-10",
        "840 accepted",
        "21 blocks of 7 executions",
        "span of",
        "q = ",
        "n_obs = 105",
        "n_req = ",
        "mdd = ",
        "hash repeated",
        "not a p-value",
        "noisefloor compare torch-infer-32",
    ):
        assert item in text


def test_strong_says_what_it_may_have_missed_and_weak_says_what_helps(home):
    home.study("enough.csv", ["c,k,s,1"])
    home.study("few.csv", ["c,k,s,1"], blocks=8)
    assert "fewer than 3 blocks in 21" in home.run("claim enough.csv --difference 8").stdout
    assert "Measure 12 blocks more" in home.run("claim few.csv --difference 8").stdout


def test_a_high_rate_is_never_met_with_more_blocks(home):
    home.study(
        "spiky.csv", ["c,k,s,1"], value=lambda s, block, order: 1000 + order + 9000 * (order == 10) * (block % 2)
    )
    (claim,) = home.json("claim spiky.csv --difference 8%")
    assert claim["support"] == "cautious"
    assert "--rule median-5" in claim["advice"] and "blocks more" not in claim["advice"]


def test_two_recorded_conditions_take_the_weaker_label(home):
    values = [lambda b: 1000, lambda b: 900 + 300 * (b % 3 - 1), lambda b: 1000]
    home.study(
        "s.csv", ["c,k,old,1", "c,k,new,1", "c,k,same,1"], value=lambda s, b, order: values[s](b) + order % 2 * 2 - 1
    )
    (claim,) = home.json("claim s.csv --baseline old --candidate new")
    assert claim["difference"] == pytest.approx(2 * 0.1 / 1.9) and claim["support"] == "cautious"
    assert "10.0% less time, or 11.1% more throughput" in claim["claim"]
    assert "no difference observed" in home.run("claim s.csv --baseline old --candidate same").stdout
    assert "more than one" in home.refused("claim s.csv --baseline k --candidate new")
    assert "did you mean 'old'" in home.refused("claim s.csv --baseline olf --candidate new")


@pytest.mark.parametrize(
    "sides", ["old1.csv old2.csv --candidate new1.csv new2.csv", "'old*' --candidate new1.csv,new2.csv"]
)
def test_sets_of_files_are_never_pooled(home, sides):
    for name, level in (("old1", 1000), ("old2", 1001), ("new1", 2000), ("new2", 2001)):
        home.study(f"{name}.csv", ["c,k,s,1"], blocks=12, value=lambda s, b, order: level + order)
    (claim,) = home.json(f"claim --baseline {sides}")
    assert claim["ratio"] == pytest.approx(2, abs=0.02) and claim["support"] == "strong"
    assert claim["evidence"].count("24 blocks") == 2 and "not in pairs" in claim["evidence"]


def test_a_comparison_supports_only_what_its_whole_interval_shows(home):
    line = f"claim {FIXTURES}/format-1-fixed --difference"
    assert home.json(line, "20%")[0]["support"] == "supported"
    (claim,) = home.json(line, "90%")
    assert claim["support"] == "unsupported" and "at least" in claim["claim"] and "throughput" in claim["claim"]


def test_one_hash_cannot_repeat(home):
    home.run("run 'date +%N' --condition fast --executions 1 --sessions 1 --observations 4 -o r")
    assert "only one output was hashed" in home.run("claim r --difference 8%").stdout


def test_samples_on_both_sides_are_refused(home):
    for name, offset in (("a.csv", 1000), ("b.csv", 2000)):
        home.study(name, ["c,k,s,1"], value=lambda scenario, block, order: offset + 31 * block + order)
    assert "in both the baseline and the candidate" in home.refused("claim --baseline a.csv b.csv --candidate b.csv")
    assert "very same samples" in home.run("claim --baseline a.csv --candidate a.csv").stderr


def test_a_label_from_few_blocks_says_so(home):
    home.study("s.csv", ["c,k,s,1"], blocks=2, value=lambda scenario, block, order: 1000 * (block + 1) + order)
    assert "that rate is itself rough" in home.run("claim s.csv --difference 8%").stdout
