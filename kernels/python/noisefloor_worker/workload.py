"""A workload: one of the paper's scenarios, or a user's file with the same three functions."""

from __future__ import annotations

import functools
import importlib
import importlib.util
import inspect
import os
import platform
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import event_loop, frameworks, gpu

PATH_SEPARATOR = "\x1f"
SUITE_PREFIX = "bench_"
PRELOADED = frozenset(sys.modules)  # by the interpreter's own start-up, and by this worker
FIRST_PATH = sys.path[1:]  # where a relative PYTHONPATH has become absolute
_settings_read: set[str] = set()


@dataclass(frozen=True)
class Settings:
    """What `setup` may take as its argument."""

    size: int
    batch: int
    threads: int
    seed: int

    def __getattribute__(self, name: str) -> Any:
        _settings_read.add(name)
        return super().__getattribute__(name)


@dataclass(frozen=True)
class Workload:
    run: Callable[..., Any]
    state: tuple[Any, ...]  # its arguments: what `setup` returned, if it takes that
    reset: Callable[[], Any] | None
    variables: tuple[Any, ...]  # the values of the file's globals, once it was set up
    file: Path | None


@dataclass(frozen=True)
class Model:
    """A file or a shipped scenario, once it is set up."""

    module: Any
    state: Any  # what `setup` returned
    file: Path | None
    preloadable: bool  # it changed no variable before it imported its frameworks

    def workload(self, benchmark: str | None) -> Workload:
        names = [SUITE_PREFIX + benchmark, benchmark] if benchmark else ["run"]
        run = next((getattr(self.module, name) for name in names if callable(getattr(self.module, name, None))), None)
        if not run:
            raise AttributeError(f"{self.file} defines no {'() or '.join(names)}() function; see noisefloor-worker(5)")
        reset = getattr(self.module, "reset", None)
        if reset and _takes_argument(reset):
            reset = functools.partial(reset, self.state)
        state = (self.state,) if _takes_argument(run) else ()
        return Workload(run, state, reset, (*vars(self.module).values(), self.state), self.file)

    def describe(self) -> dict[str, object]:
        versions = ", ".join([f"Python {platform.python_version()}", *frameworks.versions()])
        optional = {
            "threads": frameworks.effective_threads(),
            "benchmarks": PATH_SEPARATOR.join(_benchmarks(self.module)),
            "frameworks": PATH_SEPARATOR.join(frameworks.loaded()),
            "origin": origin() if self.preloadable else None,
        }
        return {"versions": versions, **{key: value for key, value in optional.items() if value}}

    def ignores_batch(self) -> bool:
        """Whether a file has shown no sign, so far, of knowing its batch."""
        if not self.file or _settings_read & {"batch", "__dict__"}:
            return False
        return b"NOISEFLOOR_BATCH" not in self.file.read_bytes()

    def imports(self) -> dict[str, object]:
        """Where project code came from: this folder, a namesake of its code elsewhere, or some other project."""
        folder = Path.cwd()
        installed = [Path(prefix).resolve() for prefix in (sys.prefix, sys.base_prefix)]
        found: dict[str, list[str]] = {"own": [], "namesakes": [], "other": []}
        for name, module in list(sys.modules.items()):
            file = vars(module).get("__file__") if inspect.ismodule(module) and name not in PRELOADED else None
            if not isinstance(file, str) or not os.path.isabs(file) or (path := Path(file).resolve()) == self.file:
                continue
            library = "site-packages" in path.parts or any(path.is_relative_to(root / "lib") for root in installed)
            here = (root / end for root in (folder, folder / "src") for end in (f"{name}.py", f"{name}/__init__.py"))
            if path.is_relative_to(folder) and not library:
                found["own"].append(str(path))
            elif "." not in name and any(candidate.exists() for candidate in here):
                found["namesakes"].append(str(path))
            elif not library:
                found["other"].append(str(path))
        return {f"imports.{kind}": PATH_SEPARATOR.join(paths[:100]) for kind, paths in found.items()}


def origin() -> str:
    """What a fork would inherit. Workers may be forks of one process only if they all agree on it."""
    files = [str(sys.modules[name].__file__) for name in frameworks.loaded()]
    return PATH_SEPARATOR.join([sys.executable, *FIRST_PATH, *files])


def _takes_argument(function: Callable[..., Any]) -> bool:
    return bool(inspect.signature(function).parameters)


def _benchmarks(module: Any) -> list[str]:
    """A file with a `run` is no suite."""
    functions = [name for name, value in vars(module).items() if callable(value)]
    if "run" in functions:
        return []
    return [name.removeprefix(SUITE_PREFIX) for name in functions if name.startswith(SUITE_PREFIX)]


def _import_file(path: Path) -> Any:
    sys.path[:1] = [os.getcwd(), str(path.parent)]
    sys.argv = [str(path)]
    # A spawned child inherits both of these, and so can import the file by the name that it has here.
    sys.path.append(str(Path(__file__).parent.with_name("children")))
    os.environ["NOISEFLOOR_MODEL"] = str(path)
    spec = importlib.util.spec_from_file_location("noisefloor_model", path)
    if not spec or not spec.loader:
        raise ImportError(f"{path} is not a Python file")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def prepare_environment() -> None:
    gpu.hide()
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")


def load(source: str, name: str) -> Model:
    settings = Settings(*(int(os.environ[f"NOISEFLOOR_{key}"]) for key in ("SIZE", "BATCH", "THREADS", "SEED")))
    prepare_environment()
    file = Path(name).resolve() if source == "file" else None
    with frameworks.Configured(settings.threads, settings.seed) as configured:
        if file:
            module = _import_file(file)
        else:
            module = importlib.import_module(f".{source}_{name.replace('-', '_')}", f"{__package__}.scenarios")
        setup: Callable[..., Any] = getattr(module, "setup", lambda: None)
        state = setup(settings) if _takes_argument(setup) else setup()
        if inspect.iscoroutine(state):
            state = event_loop.complete(state)
    return Model(module, state, file, bool(file) and configured.imported_plainly)
