"""Your own model, for: noisefloor run --python model.py"""

from typing import Any

import torch


def setup(settings: Any) -> Any:
    """Runs once in each process, untimed. SETTINGS has size, batch, threads and seed; you may leave it out."""
    model = torch.nn.Sequential(torch.nn.Conv2d(3, 16, 3), torch.nn.ReLU(), torch.nn.AdaptiveAvgPool2d(1))
    return model.eval(), torch.randn(settings.batch or 8, 3, 64, 64)


def run(state: Any) -> Any:
    """One timed observation. What it returns is summarised and hashed."""
    model, images = state
    with torch.no_grad():
        return model(images)
