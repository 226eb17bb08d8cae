"""A hash of all of a result, the same in any process for equal results. It is slow, so only a look takes it."""

from __future__ import annotations

import hashlib
import inspect
import re
import sys
from collections.abc import Collection, Generator, Mapping, Set
from typing import Any

from .summary import as_array

DECIMALS = 10
CHUNK_ELEMENTS = 1 << 20
ROUNDED_BELOW = 2.0**19  # a larger float has no digits beyond those decimals
EXACT_INTEGERS = 2**53
# The names that the runner leaves out of a summary's hash.
TIME_NAME = re.compile(r"(^|[._])(time|timestamp|elapsed|duration|latency|seconds)$|_(s|ms|us|ns)$")

Hashing = Generator[Any, bytes, bytes]  # yields each part, is sent the part's hash, and returns its own


def _of_bytes(tag: bytes, data: Any) -> bytes:
    return tag + hashlib.sha256(data).digest()


def _of_plain(value: Any) -> bytes | None:
    """None if VALUE has parts."""
    if value is None or isinstance(value, bool):
        return b"%r;" % value
    if isinstance(value, float):
        value = round(float(value), DECIMALS)
        return b"%x;" % int(value) if value.is_integer() else b"%r;" % value
    if isinstance(value, int):
        return b"%x;" % value
    if isinstance(value, str):
        return _of_bytes(b"'", value.encode(errors="surrogatepass"))
    if isinstance(value, (bytes, bytearray)):
        return _of_bytes(b"'", value)
    return None


def _comparable(numbers: Any) -> Any:
    """Rounded, in one type, with one zero and one NaN."""
    numpy = sys.modules["numpy"]
    if numbers.dtype.kind in "iu" and max(int(numbers.max()), -int(numbers.min())) > EXACT_INTEGERS:
        return numbers.astype("uint64")
    values = numbers.astype("float64")
    small = abs(values) < ROUNDED_BELOW
    values[small] = values[small].round(DECIMALS) + 0.0
    values[numpy.isnan(values)] = numpy.nan
    return values


def _of_numbers(array: Any) -> bytes:
    hashed = hashlib.sha256(repr(array.shape).encode())
    for start in range(0, array.size, CHUNK_ELEMENTS):
        chunk = array.flat[start : start + CHUNK_ELEMENTS]
        for numbers in (chunk.real, chunk.imag) if array.dtype.kind == "c" else (chunk,):
            hashed.update(_comparable(numbers).tobytes())
    return b"#" + hashed.digest()


def _of_collection(parts: Any, ordered: bool) -> Hashing:
    hashes = []
    for part in parts:
        hashes.append(_of_plain(part) or (yield part))
    return _of_bytes(b"[", b"".join(hashes if ordered else sorted(hashes)))


def _of_mapping(mapping: Mapping[Any, Any]) -> Hashing:
    entries = []
    for name, part in list(mapping.items()):
        if isinstance(name, str) and isinstance(part, (int, float)) and TIME_NAME.search(name):
            continue
        name_hash = _of_plain(name) or (yield name)
        part_hash = _of_plain(part) or (yield part)
        entries.append(name_hash + part_hash)
    return _of_bytes(b"{", b"".join(sorted(entries)))


def _attributes(value: Any) -> dict[str, Any]:
    attributes = dict(getattr(value, "__dict__", {}))
    for kind in type(value).__mro__:
        for name, member in vars(kind).items() if "__slots__" in vars(kind) else ():
            if inspect.ismemberdescriptor(member) and hasattr(value, name):
                attributes[name] = getattr(value, name)
    return attributes


def _offers(value: Any, *names: str) -> bool:
    return all(hasattr(type(value), name) for name in names)


def _of_array(array: Any) -> Hashing:
    if array.ndim and array.dtype.kind in "biufc":
        return _of_numbers(array)
    if array.dtype.kind in "fc":
        return (yield complex(array))
    return (yield array.tolist())


def _of_value(value: Any) -> Hashing:
    if isinstance(value, complex):
        return (yield [value.real, value.imag] if value.imag else value.real)
    if isinstance(value, range):
        return (yield repr(value))
    if inspect.ismodule(value) or inspect.isclass(value) or inspect.isroutine(value):
        return (yield getattr(value, "__name__", ""))
    if _offers(value, "columns", "to_dict"):  # a data frame, whose array leaves out its labels
        return (yield value.to_dict())
    if _offers(value, "mask", "filled") or isinstance(value, memoryview):
        return (yield value.tolist())
    array = as_array(value)
    if array is not None:
        return (yield from _of_array(array))
    if isinstance(value, Mapping):
        return (yield from _of_mapping(value))
    if isinstance(value, (list, tuple, Set)) or (isinstance(value, Collection) and not _attributes(value)):
        return (yield from _of_collection(value, ordered=not isinstance(value, Set)))
    if _offers(value, "state_dict"):
        return (yield value.state_dict())
    if _offers(value, "getvalue"):
        return (yield value.getvalue())
    attributes = _attributes(value)
    if attributes:
        return (yield attributes)
    text = repr(value)
    return (yield type(value).__name__ if " at 0x" in text else text)


def digest(output: Any) -> str:
    """Keeps its own stack, as a result may nest deeper than Python recurses, and may hold itself."""
    known: dict[int, tuple[Any, bytes]] = {}  # holds each value too, so that its id is not used again
    stack: list[tuple[Any, Hashing]] = [(None, _of_collection([output], ordered=True))]
    answer: Any = None
    while stack:
        value, hashing = stack[-1]
        try:
            part = hashing.send(answer)
        except StopIteration as end:
            answer = end.value
            known[id(value)] = value, answer
            stack.pop()
            continue
        answer = known[id(part)][1] if id(part) in known else _of_plain(part)
        if answer is None:
            known[id(part)] = part, b"^"
            stack.append((part, _of_value(part)))
    return hashlib.sha256(answer).hexdigest()
