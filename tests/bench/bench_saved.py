"""`diff` and `history` on seeded noise and on real suites, beside the pooled rank test and asv's step detector."""

import json
import math
import shutil

import numpy
from bench_suites import build_go, spread
from common import output_of, race, show, skipped
from harness import FRAMEWORK_PYTHON

SAMPLES = 10


def show_share(what, flags, **target):
    flags = list(flags)
    show(what, 100 * sum(flags) / len(flags), "%", note=f"{sum(flags)} of {len(flags)}", **target)


def write_go(home, name, samples):
    """SAMPLES has a row for each benchmark."""
    lines = (f"BenchmarkB{i} 1 {value:.6g} ns/op\n" for i, row in enumerate(samples) for value in row)
    (home / name).parent.mkdir(exist_ok=True)
    (home / name).write_text("goos: linux\n" + "".join(lines))


def pooled_rank_test(old, new):
    """Mann-Whitney on all samples at 5%, with the margin that we take."""
    old, new = old.ravel(), new.ravel()
    wins = (new[:, None] > old).sum() + (new[:, None] == old).sum() / 2 - old.size * new.size / 2
    score = (abs(wins) - 0.5) / math.sqrt(old.size * new.size * (old.size + new.size + 1) / 12)
    return score > 1.96 and abs(math.log(numpy.median(new) / numpy.median(old))) > math.log(1.01)


def called_changed(home, old, new):
    """Both sides are arrays by block, benchmark and sample. For each benchmark, our verdict and the peer's."""
    for side, blocks in (("old", old), ("new", new)):
        shutil.rmtree(home / side, ignore_errors=True)
        for number, block in enumerate(blocks):
            write_go(home, f"{side}/{number}.txt", block)
    verdicts = {row["scenario"]: row["verdict"] for row in home.json("diff old new")["changes"]}
    return [(verdicts[f"BenchmarkB{i}"], pooled_rank_test(old[:, i], new[:, i])) for i in range(old.shape[1])]


def show_identical(blocks, results):
    changed = (ours in ("slower", "faster") for ours, _ in results)
    show_share(f"{blocks} a side: identical, called changed", changed, most=1 if blocks == 5 else 7)
    show_share("  called suspect", (ours == "suspect" for ours, _ in results))
    show_share("  by the pooled rank test", (theirs for _, theirs in results))


def seeded_diffs(home):
    """Between processes the noise is t(3), and its size is log-normal around 2%; within one it is 1%."""
    generator = numpy.random.default_rng(1)
    for blocks in (5, 1):
        same, planted = [], []
        for _ in range(100):
            sizes = 0.02 * numpy.exp(0.5 * generator.standard_normal((40, 1)))
            between = sizes * generator.standard_t(3, (2, blocks, 40, 1))
            old, new = 100 * numpy.exp(between + 0.01 * generator.standard_normal((2, blocks, 40, SAMPLES)))
            new[:, :4] *= 1.3
            results = called_changed(home, old, new)
            planted += results[:4]
            same += results[4:]
        show_identical(blocks, same)
        show_share("  a change of 30%, found", (ours == "slower" for ours, _ in planted), least=85)


def real_runs(home, count):
    """COUNT processes of a Go suite, by process, benchmark and sample."""
    build_go(home, "suite", spread(5, 45000, 20))
    flags = ["-test.bench=.", "-test.benchtime=5ms", f"-test.count={SAMPLES}"]
    texts = (output_of(home / "suite", *flags) for _ in range(count))
    times = [[float(line.split()[2]) for line in text.splitlines() if "ns/op" in line] for text in texts]
    return numpy.array(times).reshape(count, 20, SAMPLES)


def diff(home):
    seeded_diffs(home)
    if not shutil.which("go"):
        return skipped("a real suite", "Go")
    print(" a real suite, run 100 times in a row", flush=True)
    runs = real_runs(home, 100)
    for blocks in (5, 1):
        pairs = [(runs[at : at + blocks], runs[at + blocks : at + 2 * blocks]) for at in range(0, 100, 2 * blocks)]
        show_identical(blocks, [result for old, new in pairs for result in called_changed(home, old, new)])
        slowed = numpy.where(numpy.arange(20)[:, None] % 10, 1, 1.3)
        planted = [result for old, new in pairs for result in called_changed(home, old, new * slowed)[::10]]
        show_share("  a planted 30%, found", (ours == "slower" for ours, _ in planted), least=85)
    histories = numpy.median(runs[:90], axis=2).T.reshape(60, 30)
    show_share("histories of 30 runs with a step", map(bool, our_steps(home, histories)))
    histories[:, 15:] *= 1.05
    show_share("  a planted 5%, placed", (is_placed(steps, 15) for steps in our_steps(home, histories)))


def our_steps(home, histories, verdicts=("slower", "faster")):
    """Each history is a benchmark of its own. Steady ones go with them, so that no step is the whole suite's."""
    shutil.rmtree(home / "nights", ignore_errors=True)
    for night, values in enumerate(histories.T):
        write_go(home, f"nights/{night}.txt", [[value] for value in [*values, *[1] * len(values)]])
    found = [[] for _ in histories]
    for step in home.json("history nights")["steps"]:
        if step["verdict"] in verdicts:
            found[int(step["scenario"].removeprefix("BenchmarkB"))].append(
                int(step["input"][len("nights/") : -len(".txt")])
            )
    return found


ASV = """\
import json, sys
from asv.step_detect import detect_steps
print(json.dumps([[level[0] for level in detect_steps(values)[1:]] for values in json.load(sys.stdin)]))
"""


def asv_steps(histories):
    return json.loads(output_of(FRAMEWORK_PYTHON, "-c", ASV, input=json.dumps(histories.tolist())))


def is_placed(steps, at):
    return any(abs(step - at) <= 1 for step in steps)


def history(home):
    """30 values with 1.5% times t(3) of noise. A step comes anywhere from the 6th to the 25th."""
    generator = numpy.random.default_rng(2)
    count, nights = 1000, numpy.arange(30)
    noise = 0.015 * generator.standard_t(3, (count, 30))
    places = generator.integers(5, 25, count)
    correlated = noise.copy()
    for night in nights[1:]:
        correlated[:, night] = 0.5 * correlated[:, night - 1] + math.sqrt(0.75) * noise[:, night]
    has_asv = "True" in output_of(FRAMEWORK_PYTHON, "-c", "import importlib.util as u; print(bool(u.find_spec('asv')))")
    cases = {
        "a step of 5%, placed within one file": (noise + math.log(1.05) * (nights >= places[:, None]), {"least": 75}),
        "no step, but one is found": (noise, {"most": 2}),
        "  with nights correlated by 0.5": (correlated, {}),
        "  with a drift of 5% in all": (noise + 0.05 * nights / 29, {}),
        "  with a drift of 20% in all": (noise + 0.2 * nights / 29, {}),
    }
    for what, (logs, target) in cases.items():
        histories = 100 * numpy.exp(logs)
        judge = (lambda found: map(is_placed, found, places)) if "least" in target else (lambda found: map(bool, found))
        show_share(what, judge(our_steps(home, histories)), **target)
        if "least" not in target:
            show_share(
                "    or a drift, or a suspect",
                judge(our_steps(home, histories, ("slower", "faster", "drift", "suspect"))),
            )
        if has_asv:
            show_share("    by asv", judge(asv_steps(histories)))
    if not has_asv:
        skipped("asv", "asv")


def write_gbench(home, name, samples):
    rows = [
        {
            "name": f"B{i}",
            "run_name": f"B{i}",
            "run_type": "iteration",
            "iterations": 1000,
            "real_time": value,
            "cpu_time": value,
            "time_unit": "ns",
        }
        for i, row in enumerate(samples.tolist())
        for value in row
    ]
    home.write(name, json.dumps({"context": {"num_cpus": 2}, "benchmarks": rows}))


def saved_speed(home):
    generator = numpy.random.default_rng(3)
    for tool, write, samples in (("Go", write_go, SAMPLES), ("gbench", write_gbench, 1)):
        for side in ("old", "new"):
            write(home, f"{tool}-{side}", 100 + generator.standard_normal((10000, SAMPLES)))
        steps = generator.integers(0, 3000, (100, 1))
        for night in range(1000):
            write(home, f"{tool}/{night}.txt", 100 + 10 * (night > steps) + generator.standard_normal((100, samples)))
        diffing, tracing = race(home, f"diff {tool}-old {tool}-new", f"history {tool}", rounds=3)
        show(f"{tool}: a diff of 10,000 benchmarks", diffing, "s", most=1)
        show(f"{tool}: the history of 1,000 files of 100", tracing, "s", most=2)
