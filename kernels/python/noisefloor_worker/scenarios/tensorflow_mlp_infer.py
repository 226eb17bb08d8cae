from typing import Any

import tensorflow

from ..workload import Settings
from . import INFERENCE_WIDTHS, keras_network


def setup(settings: Settings) -> Any:
    model = keras_network.build(INFERENCE_WIDTHS, settings.seed)
    return model, tensorflow.random.normal((settings.batch, INFERENCE_WIDTHS[0]))


def run(state: Any) -> Any:
    model, batch = state
    return model(batch, training=False)
