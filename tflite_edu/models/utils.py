"""Small helpers of Keras."""

import random
from typing import Any

import numpy as np

import tflite_edu as tf
from tflite_edu.locale import tr
from tflite_edu.models.names import keras


@keras("utils.to_categorical")
def to_categorical(x: Any, num_classes: int | None = None) -> Any:
    """One-hot rows for the classes' numbers.

    >>> tf.keras.utils.to_categorical([2, 0])
    array([[0., 0., 1.],
           [1., 0., 0.]])
    """
    numbers = np.asarray(x).astype(int)
    count = num_classes or int(numbers.max()) + 1
    if tf.is_tensor(x):
        return tf.one_hot(numbers, count)
    return np.eye(count)[numbers[..., 0] if numbers.ndim > 1 and numbers.shape[-1] == 1 else numbers]


@keras("utils.set_random_seed")
def set_random_seed(seed: int) -> None:
    """Seed Python, NumPy and TensorFlow. With it, a model starts from the same weights as in the real Keras.

    >>> tf.keras.utils.set_random_seed(1)
    """
    if not isinstance(seed, int):
        raise ValueError("Expected `seed` argument to be an integer.\n" + tr("It is {!r}.", seed))
    random.seed(seed)
    np.random.seed(seed)
    tf.random.set_seed(seed)
