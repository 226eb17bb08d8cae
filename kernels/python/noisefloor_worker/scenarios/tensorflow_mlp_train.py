from typing import Any

import tensorflow

from ..workload import Settings
from . import TRAINING_WIDTHS, keras_network


class Training:
    def __init__(self, settings: Settings) -> None:
        self.model = keras_network.build(TRAINING_WIDTHS, settings.seed)
        self.model.compile(optimizer="adam", loss="mse")
        self.model.optimizer.build(self.model.trainable_variables)
        self.inputs = tensorflow.random.normal((settings.batch, TRAINING_WIDTHS[0]))
        self.targets = tensorflow.random.normal((settings.batch, TRAINING_WIDTHS[-1]))
        variables = [*self.model.variables, *self.model.optimizer.variables]
        self.initial = [(variable, variable.numpy()) for variable in variables]


setup = Training


def reset(training: Training) -> None:
    """Every step starts from the same weights and optimiser state, so that its loss repeats."""
    for variable, value in training.initial:
        variable.assign(value)
    training.model.reset_metrics()


def run(training: Training) -> Any:
    return training.model.train_on_batch(training.inputs, training.targets)
