import csv

import pytest
from harness import FIXTURES, SMALL, SOURCE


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
    assert "10.0% less time" in claim["claim"] and "throughput" not in claim["claim"]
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
    assert "% less throughput" in claim["claim"]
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


def test_throughput_is_worded_only_for_work_that_is_known(home):
    home.scripted("small", "1000 + n", batch=8)
    home.scripted("large", "2000 + 2 * n", batch=32)
    home.scripted("sized", "int(os.environ['SIZE']) + n")
    home.run(f"run small large {SMALL} -o known")
    for metric in ("wall", "rate"):
        (claim,) = home.json(f"claim known --baseline small --candidate large --metric {metric}")
        assert "100% more time for 300% more work, or 100% more throughput" in claim["claim"]
    assert "throughput" not in home.run("claim known --baseline small --candidate large --metric cpu").stdout
    for size in (1000, 2000):
        home.run(f"run sized --env SIZE={size} {SMALL} -o {size}")
    (claim,) = home.json("claim --baseline 1000 --candidate 2000")
    assert "more time" in claim["claim"] and "throughput" not in claim["claim"]


def record_levels(home, name):
    """A record of 21 blocks, of which every other is 6% slower: within half of 14%, but not within a third."""
    home.scripted("levels", "1000 + 60 * (os.path.getsize('blocks') % 2) + n % 3", setup="printf . >>blocks")
    home.run(f"run levels --condition fast --executions 7 --sessions 3 --observations 10 -o {name}")


def delay_blocks(home, record, seconds, first=1):
    rows = home.rows(record, "blocks")
    for row in rows:
        row["time"] = float(row["time"]) + seconds * (int(row["block"]) >= first)
    with open(home / record / "blocks.csv", "w") as file:
        writer = csv.DictWriter(file, rows[0], lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def support(home, inputs, difference="14%"):
    (claim,) = home.json(f"claim {inputs} --difference {difference}")
    return claim["support"]


def test_a_record_is_strong_only_if_it_passes_at_a_stricter_threshold(home):
    record_levels(home, "r")
    (claim,) = home.json("claim r --difference 14%")
    assert (claim["support"], claim["rate"]) == ("conditional", 0)
    assert "must pass at 4.7% too" in claim["claim"] and "--spread 11min" in claim["advice"]
    assert support(home, "r", "21%") == "strong"
    assert "must pass at 50% of the threshold" in " ".join(home.run("audit r --table matrix").stdout.split())
    delay_blocks(home, "r", 3600, first=11)
    (claim,) = home.json("claim r --difference 10%")
    assert (claim["support"], claim["rate"]) == ("conditional", 0) and "noisefloor compare" in claim["advice"]


def test_runs_given_together_add_their_span_but_stray_blocks_do_not(home):
    record_levels(home, "r")
    record_levels(home, "later")
    assert support(home, "r later") == "conditional"
    delay_blocks(home, "later", 3600)
    assert (support(home, "later"), support(home, "r later")) == ("conditional", "strong")
    delay_blocks(home, "r", 3600, first=20)
    assert support(home, "r") == "conditional"
    delay_blocks(home, "r", 3600, first=11)
    assert support(home, "r") == "strong"


def test_the_advice_to_confirm_a_short_record_can_be_pasted(home):
    record_levels(home, "r")
    times = [float(row["time"]) for row in home.rows("r", "blocks")]
    home.conf("method", f"claims: {{lasting_span: {max(times) - min(times) + 1:.0f}s}}")
    (claim,) = home.json("claim r --difference 14%")
    home.run(claim["advice"].partition("noisefloor ")[2], "-o", "longer")
    assert (claim["support"], support(home, "r longer")) == ("conditional", "strong")
