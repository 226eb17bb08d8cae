from typing import Any

import numpy

from ..workload import Settings


def setup(settings: Settings) -> Any:
    return tuple(numpy.random.default_rng(settings.seed).random((2, settings.size, settings.size)))


def run(matrices: Any) -> Any:
    return matrices[0] @ matrices[1]
