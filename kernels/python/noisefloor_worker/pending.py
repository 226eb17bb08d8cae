"""Results whose work is not done when the call returns: how to find them, and how to wait for each."""

from __future__ import annotations

import dataclasses
import functools
import inspect
import io
import os
import resource
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator, Mapping
from itertools import chain, islice
from operator import methodcaller
from types import GeneratorType, SimpleNamespace
from typing import Any

from . import event_loop

MOST_DEPTH = 16
MOST_YIELDED = 1 << 24
FIRST_CHUNK = 64
MOST_MEMORY_KB = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 1024 // 4
SEQUENCES = (list, tuple, set, frozenset, deque)

Results = dict[int, tuple[Any, Any]]  # by the id of a pending thing: the thing, kept alive, and its result


def _peak_kb() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


class _Limits:
    """Catches an endless iterator before it fills the memory. Asking at each doubling of its items is enough."""

    def __init__(self) -> None:
        self._most_kb = _peak_kb() + MOST_MEMORY_KB

    def check(self, count: int) -> None:
        if count >= MOST_YIELDED or _peak_kb() > self._most_kb:
            raise RuntimeError(
                f"the iterator that was returned had not ended after {count:,} items; "
                "consume as much of it as you mean to time inside run()"
            )


def _exhaust(iterator: Iterator[Any]) -> list[Any]:
    items = list(islice(iterator, FIRST_CHUNK))
    if len(items) < FIRST_CHUNK:
        return items
    limits = _Limits()
    while True:
        count = len(items)
        items.extend(islice(iterator, count))
        if len(items) < 2 * count:
            return items
        limits.check(len(items))


async def _collect(iterator: AsyncIterator[Any]) -> list[Any]:
    items = []
    limits, next_check = _Limits(), FIRST_CHUNK
    async for item in iterator:
        items.append(item)
        if len(items) == next_check:
            limits.check(next_check)
            next_check *= 2
    return items


def _exhaust_async(iterator: AsyncIterator[Any]) -> Any:
    return event_loop.complete(_collect(iterator))


def _block(array: Any) -> Any:
    array.block_until_ready()
    return array


# What a type must have to be recognised, and how its result is had.
PROTOCOLS: tuple[tuple[tuple[str, ...], Callable[[Any], Any]], ...] = (
    (("block_until_ready",), _block),  # JAX
    (("add_done_callback", "result"), methodcaller("result")),  # concurrent.futures
    (("add_done_callback", "wait"), methodcaller("wait")),  # PyTorch
    (("successful", "get"), methodcaller("get")),  # multiprocessing's pools
    (("is_alive", "join"), methodcaller("join")),  # a thread or process
    (("__dask_graph__", "compute"), methodcaller("compute")),
)


@functools.lru_cache(maxsize=1024)
def _waiter(kind: type) -> Callable[[Any], Any] | None:
    if issubclass(kind, Awaitable):
        return event_loop.complete
    for names, wait in PROTOCOLS:
        if all(hasattr(kind, name) for name in names):
            return wait
    if issubclass(kind, AsyncIterator):
        return _exhaust_async
    is_file = issubclass(kind, io.IOBase) or hasattr(kind, "read")
    return _exhaust if issubclass(kind, Iterator) and not is_file else None


@functools.lru_cache(maxsize=1024)
def _is_container(kind: type) -> bool:
    return issubclass(kind, (*SEQUENCES, Mapping, SimpleNamespace)) or dataclasses.is_dataclass(kind)


def _named_parts(container: Any) -> Mapping[Any, Any]:
    if isinstance(container, Mapping):
        return container
    if isinstance(container, SimpleNamespace):
        return vars(container)
    return {field.name: getattr(container, field.name, None) for field in dataclasses.fields(container)}


def _parts(container: Any) -> Iterable[Any]:
    return container if isinstance(container, SEQUENCES) else _named_parts(container).values()


def _search(level: list[Any], most_items: int | None) -> list[Any]:
    """Goes a level at a time, so that a long list of plain values costs one pass in C."""
    found: dict[int, Any] = {}
    visited: set[int] = set()
    for _ in range(MOST_DEPTH):
        kinds = set(map(type, level))
        waiting = set(filter(_waiter, kinds))
        if waiting:
            found.update((id(item), item) for item in level if type(item) in waiting)
        holding = set(filter(_is_container, kinds - waiting))
        if not holding:
            break
        containers = {id(item): item for item in level if type(item) in holding and id(item) not in visited}
        visited.update(containers)
        level = list(islice(chain.from_iterable(map(_parts, containers.values())), most_items))
    return list(found.values())


def _has_started(thing: Any) -> bool:
    return isinstance(thing, GeneratorType) and inspect.getgeneratorstate(thing) != inspect.GEN_CREATED


class Finder:
    """Finds pending things in results. It leaves alone those that are the model's state, such as a stream of data."""

    def __init__(self, state: Iterable[Any]) -> None:
        roots = list(state)
        roots += [vars(root) for root in roots if hasattr(root, "__dict__") and not inspect.ismodule(root)]
        lasting = (thing for thing in _search(roots, 1 << 14) if _waiter(thing.__class__) is not _block)
        self._lasting = {id(thing): thing for thing in lasting}

    def find(self, result: Any, most_items: int | None = None) -> list[Any]:
        """MOST_ITEMS limits the search at each level of nesting."""
        kind: type = type(result)
        if _waiter(kind):
            found = [result]
        elif _is_container(kind):
            found = _search([result], most_items)
        else:
            return []
        return [thing for thing in found if id(thing) not in self._lasting and not _has_started(thing)]


def advances_alone(thing: Any) -> bool:
    """Whether its work may go on while nothing waits for it."""
    return not (inspect.iscoroutine(thing) or inspect.isasyncgen(thing) or _waiter(thing.__class__) is _exhaust)


def waiter(kind: type) -> Callable[[Any], Any]:
    """The function that waits for a thing that `find` gave, and returns its result."""
    wait = _waiter(kind)
    assert wait
    return wait


def substitute(value: Any, results: Results, depth: int = 0) -> Any:
    """VALUE with each pending thing's result in its place. Containers become lists and dicts, which hash alike."""
    if id(value) in results and results[id(value)][1] is not value:
        return substitute(results[id(value)][1], results, depth)
    kind: type = type(value)
    if depth >= MOST_DEPTH or not _is_container(kind) or not _search([value], None):
        return value
    if isinstance(value, (set, frozenset)):
        return sorted((substitute(part, results, depth + 1) for part in value), key=repr)
    if isinstance(value, SEQUENCES):
        return [substitute(part, results, depth + 1) for part in value]
    return {name: substitute(part, results, depth + 1) for name, part in _named_parts(value).items()}
