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
PRELOADED = frozenset(sys.modules)  # by the interpreter's own start-up, and by this worker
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

    def describe(self) -> dict[str, object]:
        versions = ", ".join([f"Python {platform.python_version()}", *frameworks.versions()])
        threads = frameworks.effective_threads()
        return {"versions": versions, **({"threads": threads} if threads else {})}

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


def _takes_argument(function: Callable[..., Any]) -> bool:
    return bool(inspect.signature(function).parameters)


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
    if not callable(getattr(module, "run", None)):
        raise AttributeError(f"{path} defines no run() function; see noisefloor-worker(5)")
    return module


def load(source: str, name: str) -> Workload:
    settings = Settings(*(int(os.environ[f"NOISEFLOOR_{key}"]) for key in ("SIZE", "BATCH", "THREADS", "SEED")))
    gpu.hide()
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")
    file = Path(name).resolve() if source == "file" else None
    with frameworks.Configured(settings.threads, settings.seed):
        if file:
            model = _import_file(file)
        else:
            model = importlib.import_module(f".{source}_{name.replace('-', '_')}", f"{__package__}.scenarios")
        setup: Callable[..., Any] = getattr(model, "setup", lambda: None)
        state = setup(settings) if _takes_argument(setup) else setup()
        if inspect.iscoroutine(state):
            state = event_loop.complete(state)
    reset = getattr(model, "reset", None)
    if reset and _takes_argument(reset):
        reset = functools.partial(reset, state)
    return Workload(model.run, (state,) if _takes_argument(model.run) else (), reset, (*vars(model).values(),), file)
