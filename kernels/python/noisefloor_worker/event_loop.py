"""The one event loop on which all of a workload's coroutines run, so that what `setup` opens stays usable."""

from __future__ import annotations

import functools
import warnings
from typing import Any


@functools.lru_cache(maxsize=None)
def lasting() -> Any:
    import asyncio  # only when needed: it would double the start of a small model's process

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)
        try:
            loop = asyncio.get_event_loop()  # the model may have bound things to it already
        except RuntimeError:
            loop = None
    if loop is None or loop.is_closed():
        loop = asyncio.new_event_loop()
        asyncio.set_event_loop(loop)
    return loop


def complete(awaitable: Any) -> Any:
    """Its result. A task or future goes on in the loop that it belongs to."""
    loop = awaitable.get_loop() if hasattr(awaitable, "get_loop") else lasting()
    return loop.run_until_complete(awaitable)
