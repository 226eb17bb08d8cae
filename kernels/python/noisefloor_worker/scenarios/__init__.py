"""The paper's scenarios, one module each, named FRAMEWORK_KERNEL."""

INFERENCE_WIDTHS = (784, 128, 64, 10)
TRAINING_WIDTHS = (32, 64, 32, 1)
