"""usage: bench.py [SECTION...]   Prints each result beside its target, and fails if any is missed.

Run it on an idle machine.
"""

import pathlib
import sys
import tempfile

sys.path.insert(0, str(pathlib.Path(__file__).resolve().parent.parent))

import bench_audit  # noqa: E402
import bench_bisect  # noqa: E402
import bench_compare  # noqa: E402
import bench_console  # noqa: E402
import bench_everyday  # noqa: E402
import bench_harness  # noqa: E402
import bench_python  # noqa: E402
import bench_saved  # noqa: E402
import bench_scaling  # noqa: E402
import bench_suites  # noqa: E402
import bench_why  # noqa: E402
from common import MISSES  # noqa: E402
from harness import Home  # noqa: E402

SECTIONS = {
    "kernels": bench_harness.kernels,
    "gate": bench_harness.gate,
    "commands": bench_harness.commands,
    "frameworks": bench_harness.frameworks,
    "remote": bench_harness.remote,
    "audit": bench_audit.audit,
    "tables": bench_audit.tables,
    "readers": bench_audit.readers,
    "tabs": bench_console.tabs,
    "growth": bench_scaling.growth,
    "keys": bench_scaling.keys,
    "watching": bench_console.watching,
    "compare": bench_compare.spin,
    "stalls": bench_compare.stalls,
    "same": bench_compare.same_programs,
    "python": bench_python.short_function,
    "programs": bench_compare.programs,
    "ranking": bench_everyday.ranking,
    "duet": bench_everyday.duet,
    "bias": bench_everyday.bias,
    "c-suite": bench_suites.c_suite,
    "python-suite": bench_suites.python_suite,
    "model": bench_suites.model,
    "harnesses": bench_suites.harnesses,
    "diff": bench_saved.diff,
    "history": bench_saved.history,
    "saved": bench_saved.saved_speed,
    "bisect": bench_bisect.bisect,
    "rivals": bench_why.rivals,
    "causes": bench_why.causes,
    "onlooking": bench_why.onlooking,
    "promises": bench_why.promises,
    "labels": bench_why.labels,
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - SECTIONS.keys():
        sys.exit(f"unknown sections {sorted(unknown)}; there are: {' '.join(SECTIONS)}")
    for name in sys.argv[1:] or SECTIONS:
        print(name, flush=True)
        with tempfile.TemporaryDirectory() as folder:
            SECTIONS[name](Home(folder))
    if MISSES:
        sys.exit(f"{len(MISSES)} missed: {'; '.join(MISSES)}")
