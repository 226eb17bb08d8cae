from typing import Any

import numpy

from ..workload import Settings


def setup(settings: Settings) -> Any:
    source = numpy.random.default_rng(settings.seed).random(settings.size * 10**6 // 8)
    return source, numpy.empty_like(source)


def run(arrays: Any) -> Any:
    source, target = arrays
    target[:] = source
    return target
