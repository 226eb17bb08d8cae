"""The seed and the thread count, for whichever frameworks a workload imports.

Nothing else is set: a deterministic mode changes the work, and a count of inter-op threads can be set only once.
"""

from __future__ import annotations

import builtins
import ctypes
import os
import random
import sys
from collections.abc import Callable, Iterator
from typing import Any


def _blas_functions(*names: str) -> Iterator[Any]:
    """The functions of these names in the BLAS libraries that are loaded. NumPy has no call for its threads."""
    with open("/proc/self/maps", encoding="utf-8", errors="replace") as maps:
        paths = {line.split(maxsplit=5)[-1].strip() for line in maps if "openblas" in line or "libmkl_rt" in line}
    for library in (ctypes.CDLL(path) for path in sorted(paths) if ".so" in path):
        for name in names:
            for spelling in (name, f"{name}64_", f"scipy_{name}", f"scipy_{name}64_"):
                if hasattr(library, spelling):
                    yield getattr(library, spelling)


def _configure_numpy(numpy: Any, threads: int, seed: int) -> None:
    numpy.random.seed(seed)
    if os.environ.get("OPENBLAS_NUM_THREADS") == os.environ.get("OMP_NUM_THREADS") == str(threads):
        for set_threads in _blas_functions("openblas_set_num_threads", "MKL_Set_Num_Threads"):
            set_threads(threads)


def _configure_torch(torch: Any, threads: int, seed: int) -> None:
    if os.environ.get("OMP_NUM_THREADS") == str(threads):
        torch.set_num_threads(threads)
    torch.manual_seed(seed)


class _OurSeed(int):
    """Told from an equal seed that the model sets."""


def _configure_tensorflow(tensorflow: Any, threads: int, seed: int) -> None:
    tensorflow.random.set_seed(_OurSeed(seed))  # it takes its thread count from the environment


def release_seed() -> None:
    """With a global seed, TensorFlow builds a new kernel for every eager random operation: nine times the work."""
    context = sys.modules.get("tensorflow.python.eager.context")
    if context and isinstance(context.global_seed(), _OurSeed):
        sys.modules["tensorflow"].random.set_seed(None)


CONFIGURE: dict[str, Callable[[Any, int, int], None]] = {
    "numpy": _configure_numpy,
    "torch": _configure_torch,
    "tensorflow": _configure_tensorflow,
}


class Configured:
    """While in use, each framework is configured as soon as it is imported, before a model is built with it."""

    def __init__(self, threads: int, seed: int) -> None:
        self._threads, self._seed = threads, seed
        self._pending = dict(CONFIGURE)
        self._import = builtins.__import__
        self._variables = self._users_variables()
        self._depth = 0  # of the frameworks' imports within one another
        self.imported_plainly = True

    @staticmethod
    def _users_variables() -> dict[str, str]:
        return {key: value for key, value in os.environ.items() if not key.startswith("NOISEFLOOR_")}

    def _import_and_configure(self, name: str, *arguments: Any, **keywords: Any) -> Any:
        root = name.partition(".")[0]
        first = root in self._pending and root not in sys.modules
        if first and not self._depth and self._users_variables() != self._variables:
            self.imported_plainly = False
        self._depth += first
        try:
            module = self._import(name, *arguments, **keywords)
        finally:
            self._depth -= first
        if first:
            self._variables = self._users_variables()  # with any that the framework has set
        if first and root in self._pending and root in sys.modules:
            self._pending.pop(root)(sys.modules[root], self._threads, self._seed)
        return module

    def __enter__(self) -> Configured:
        random.seed(self._seed)
        for name in CONFIGURE.keys() & sys.modules.keys():  # which were preloaded
            self._pending.pop(name)(sys.modules[name], self._threads, self._seed)
        setattr(builtins, "__import__", self._import_and_configure)
        return self

    def __exit__(self, *_: object) -> None:
        setattr(builtins, "__import__", self._import)


def versions() -> list[str]:
    return [f"{name} {sys.modules[name].__version__}" for name in loaded()]


def loaded() -> list[str]:
    return [name for name in CONFIGURE if name in sys.modules]


def can_fork() -> bool:
    """BLAS starts its threads again after a fork, and TensorFlow does not."""
    return "tensorflow" not in sys.modules or len(os.listdir("/proc/self/task")) == 1


def effective_threads() -> int | None:
    if "tensorflow" in sys.modules:
        chosen = sys.modules["tensorflow"].config.threading.get_intra_op_parallelism_threads()
        inherited = os.environ.get("TF_NUM_INTRAOP_THREADS", "")
        return int(chosen) or (int(inherited) if inherited.isdigit() else None)
    if "torch" in sys.modules:
        return int(sys.modules["torch"].get_num_threads())
    return next((int(get()) for get in _blas_functions("openblas_get_num_threads", "MKL_Get_Max_Threads")), None)
