from typing import Any

import torch

from ..workload import Settings
from . import INFERENCE_WIDTHS


def setup(settings: Settings) -> Any:
    layers = []
    for inputs, outputs in zip(INFERENCE_WIDTHS, INFERENCE_WIDTHS[1:]):
        layers += [torch.nn.Linear(inputs, outputs), torch.nn.ReLU()]
    torch.set_grad_enabled(False)
    return torch.nn.Sequential(*layers[:-1]).eval(), torch.randn(settings.batch, INFERENCE_WIDTHS[0])


def run(state: Any) -> Any:
    model, batch = state
    return model(batch)
