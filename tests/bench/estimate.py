"""The audit's peer: the paper's 5,000-draw estimate in NumPy and pandas, and studies to run it on.

usage: estimate.py make FILE SCALE | estimate.py audit FILE
"""

import sys

import numpy
import pandas


def make(path, scale):
    random = numpy.random.default_rng(int(scale))
    scenario, execution, session, order = (axis.ravel() for axis in numpy.indices((144, 15 * int(scale), 3, 40)))
    level = random.uniform(12, 16, 144)[scenario] + random.normal(0, 0.1, len(order) // 40).repeat(40)
    wall = numpy.exp(level + random.normal(0, 0.1, len(order))).astype(int)
    columns = {"execution": execution + 1, "session": session + 1, "order": order + 1, "wall_ns": wall}
    pandas.DataFrame({"scenario": numpy.char.add("s", scenario.astype(str)), **columns}).to_csv(path, index=False)


def audit(path):
    random = numpy.random.default_rng(42)
    rules = [(numpy.mean, 1), (numpy.mean, 5), (numpy.mean, 10), (numpy.median, 5), (numpy.median, 10)]
    for name, walls in pandas.read_csv(path).groupby("scenario").wall_ns:
        blocks = walls.to_numpy(float).reshape(-1, 40)[:, 5:]
        for reduce, size in rules:
            windows = reduce(numpy.lib.stride_tricks.sliding_window_view(blocks, size, axis=1), axis=2)
            chosen = numpy.cumsum([random.integers(low, len(blocks), 5000) for low in (0, 1)], axis=0) % len(blocks)
            pairs = windows[chosen, random.integers(0, windows.shape[1], chosen.shape)]
            differences = abs(pairs[0] - pairs[1]) / pairs.mean(axis=0)
            print(name, reduce.__name__, size, *((differences > tau).mean() for tau in (0.05, 0.1, 0.2)))


if __name__ == "__main__":
    (make if sys.argv[1] == "make" else audit)(*sys.argv[2:])
