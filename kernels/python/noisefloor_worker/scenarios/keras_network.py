from typing import Any

import tensorflow


def build(widths: tuple[int, ...], seed: int) -> Any:
    tensorflow.config.threading.set_inter_op_parallelism_threads(1)  # so that the thread count is all that it uses
    keras = tensorflow.keras
    keras.utils.set_random_seed(seed)
    hidden = [keras.layers.Dense(width, activation="relu") for width in widths[1:-1]]
    return keras.Sequential([keras.Input((widths[0],)), *hidden, keras.layers.Dense(widths[-1])])
