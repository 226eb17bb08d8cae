"""GPUs are hidden, as only the CPU's time is measured. The user is told where that may change what a model does."""

from __future__ import annotations

import ast
import os
import re
import sys
from contextlib import suppress
from pathlib import Path

VARIABLES = ("CUDA_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES")
DEVICES = ("dev/nvidia0", "dev/nvidiactl", "proc/driver/nvidia", "dev/kfd", "dev/dxg")
LIBRARIES = ("torch", "tensorflow", "jax", "cupy", "numba", "onnxruntime", "xgboost", "lightgbm", "paddle", "mxnet")
WORDS = re.compile(r"(?<![a-z])(cuda|gpus?|rocm)(?![a-z])|^accelerator$", re.IGNORECASE)
OFFERED = any(os.environ.get(name, "") not in ("", "-1") for name in VARIABLES)  # read before `hide`


def hide() -> None:
    os.environ.update(dict.fromkeys(VARIABLES, ""))


def _machine_has_one() -> bool:
    root = Path(os.environ.get("NOISEFLOOR_SYSROOT") or "/")
    return OFFERED or any((root / device).exists() for device in DEVICES)


def _words_of_code(source: str) -> list[str]:
    """Its attributes and one-word strings, which leaves out comments and prose."""
    words = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Attribute):
            words.append(node.attr)
        elif isinstance(node, ast.ImportFrom):
            words += [node.module or "", *(alias.name for alias in node.names)]
        elif isinstance(node, ast.Constant) and isinstance(node.value, str) and " " not in node.value:
            words.append(node.value)
    return words


def _asks_for_one(path: str) -> bool:
    with suppress(OSError, SyntaxError, ValueError):
        source = Path(path).read_text(encoding="utf-8")
        if re.search("cuda|gpu|rocm|accelerator", source, re.IGNORECASE):
            return any(map(WORDS.search, _words_of_code(source)))
    return False


def _own_sources(file: Path) -> set[str]:
    folders = (os.path.join(os.getcwd(), ""), os.path.join(file.parent, ""))
    foreign = (os.path.dirname(__file__), os.path.dirname(os.__file__))
    paths = (getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values()))
    near = (path for path in paths if isinstance(path, str) and path.startswith(folders) and path.endswith(".py"))
    return {path for path in near if "-packages" not in path and not path.startswith(foreign)}


def notes(file: Path | None) -> dict[str, object]:
    """For a user's FILE whose code asks about a GPU, or that could have used this machine's."""
    if file is None:
        return {}
    could_use = any(name in sys.modules for name in LIBRARIES) and _machine_has_one()
    if could_use or any(map(_asks_for_one, _own_sources(file))):
        return {"note.gpu": "Any GPU was hidden from it, so these are its times on the CPU."}
    return {}


def explain_failure(error: BaseException) -> str:
    return " (GPUs are hidden from a model, as only the CPU is measured)" if WORDS.search(str(error)) else ""
