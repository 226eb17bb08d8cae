"""A cheap, repeatable summary of a workload's result, which the runner rounds and hashes."""

from __future__ import annotations

import zlib
from collections.abc import Mapping
from itertools import islice
from typing import Any

MOST_FIELDS = 200
MOST_DEPTH = 4
SAMPLED_ITEMS = 32
SAMPLED_ELEMENTS = 4096


def as_array(value: Any) -> Any:
    """A NumPy array for any framework's tensor or array; None for anything else."""
    if isinstance(value, type):
        return None
    if hasattr(value, "detach") and hasattr(value, "is_floating_point"):
        value = value.detach().cpu()
        if getattr(value, "is_quantized", False):
            value = value.dequantize()
        if "sparse" in str(getattr(value, "layout", "")):
            value = value.to_dense()
        value = value.float() if value.is_floating_point() and value.element_size() < 4 else value
    if callable(getattr(value, "numpy", None)):
        value = value.numpy()
    return value.__array__() if hasattr(value, "__array__") else None


def _array(key: str, array: Any) -> dict[str, object]:
    sample = array.flat[:: array.size // SAMPLED_ELEMENTS + 1]
    if sample.dtype.kind not in "biuf":
        return {f"{key}.shape": array.shape, **summarise(key, sample.tolist())}
    values = sample.astype("float64")
    # The running total's own sum changes when the same values come in another order.
    return {
        f"{key}.shape": array.shape,
        f"{key}.sum": float(values.sum()),
        f"{key}.order": float(values.cumsum().sum()),
    }


def _items(key: str, value: Any, items: Any, depth: int) -> dict[str, object]:
    fields: dict[str, object] = {f"{key}.length": len(value)}
    for name, item in items:
        if depth >= MOST_DEPTH or len(fields) >= MOST_FIELDS:
            break
        fields.update(summarise(f"{key}.{str(name)[:40].replace('=', ':')}", item, depth + 1))
    return fields


def summarise(key: str, value: Any, depth: int = 0) -> dict[str, object]:
    """Fields whose names start with KEY. Large containers are sampled."""
    if isinstance(value, int) and value.bit_length() > 50:
        value = hex(value)
    if value is None or isinstance(value, (bool, int, float, complex)):
        return {key: value}
    if isinstance(value, (str, bytes, bytearray)):
        data = value.encode(errors="replace") if isinstance(value, str) else value
        return {f"{key}.length": len(data), f"{key}.crc": zlib.crc32(data)}
    array = as_array(value)
    if array is not None:
        return _array(key, array)
    if isinstance(value, (set, frozenset)):
        value = sorted(value, key=repr)
    if isinstance(value, Mapping):
        return _items(key, value, islice(sorted(value.items(), key=lambda item: str(item[0])), MOST_FIELDS), depth)
    if isinstance(value, (list, tuple)):
        return _items(key, value, enumerate(value[:: len(value) // SAMPLED_ITEMS + 1]), depth)
    if hasattr(value, "__dict__") and not callable(value):
        return summarise(key, vars(value), depth)
    text = repr(value)
    return summarise(key, type(value).__name__ if " at 0x" in text else text, depth)
