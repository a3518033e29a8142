"""Recipes for a weight's first value. Each gives the same numbers whenever it is called with one shape."""

import math
import random
from typing import Any

import tflite_edu as tf
from tflite_edu.core.values.tensor import Tensor
from tflite_edu.locale import tr
from tflite_edu.models.names import keras


def seed_or_new(seed: int | None) -> int:
    """Keras draws its seeds from Python's `random`, so `tf.random.set_seed` alone does not fix them."""
    return random.randint(1, 10**9) if seed is None else seed


@keras("initializers.Initializer")
class Initializer:
    """The base of initializers. Write `__call__(self, shape, dtype=None)`."""

    def __call__(self, shape: Any, dtype: Any = None) -> Tensor:
        raise NotImplementedError(
            "An initializer needs a `__call__` method.\n" + tr("It gives a tensor of that shape.")
        )


@keras("initializers.Constant", "initializers.constant")
class Constant(Initializer):
    """One value everywhere, or an array that broadcasts to the shape."""

    def __init__(self, value: Any = 0.0) -> None:
        self.value = value

    def __call__(self, shape: Any, dtype: Any = None) -> Tensor:
        dtype = tf.as_dtype(dtype or "float32")
        return tf.broadcast_to(
            tf.cast(tf.convert_to_tensor(self.value, dtype_hint=dtype), dtype), tf.TensorShape(shape)
        )


@keras("initializers.Zeros", "initializers.zeros")
class Zeros(Constant):
    """All zeros: the default for a bias."""

    def __init__(self) -> None:
        super().__init__(0)


@keras("initializers.Ones", "initializers.ones")
class Ones(Constant):
    """All ones."""

    def __init__(self) -> None:
        super().__init__(1)


@keras("initializers.RandomNormal", "initializers.random_normal")
class RandomNormal(Initializer):
    """Draws from a bell curve."""

    def __init__(self, mean: float = 0.0, stddev: float = 0.05, seed: int | None = None) -> None:
        self.mean, self.stddev, self.seed = mean, stddev, seed_or_new(seed)

    def __call__(self, shape: Any, dtype: Any = None) -> Tensor:
        return tf.random.stateless_normal(shape, [self.seed, 0], self.mean, self.stddev, dtype or "float32")


@keras("initializers.TruncatedNormal", "initializers.truncated_normal")
class TruncatedNormal(RandomNormal):
    """Draws from a bell curve without its tails."""

    def __call__(self, shape: Any, dtype: Any = None) -> Tensor:
        draw = tf.random.stateless_truncated_normal
        return draw(shape, [self.seed, 0], self.mean, self.stddev, dtype or "float32")


@keras("initializers.RandomUniform", "initializers.random_uniform")
class RandomUniform(Initializer):
    """Draws evenly from a range."""

    def __init__(self, minval: float = -0.05, maxval: float = 0.05, seed: int | None = None) -> None:
        self.minval, self.maxval, self.seed = minval, maxval, seed_or_new(seed)

    def __call__(self, shape: Any, dtype: Any = None) -> Tensor:
        return tf.random.stateless_uniform(
            shape, [self.seed, 0], self.minval, self.maxval, dtype or "float32"
        )


class _FanScaled(Initializer):
    """The more inputs a unit has, the smaller its weights start, so that a signal keeps its size."""

    _counts_outputs: bool
    _is_uniform: bool

    def __init__(self, seed: int | None = None) -> None:
        self.seed = seed_or_new(seed)

    def __call__(self, shape: Any, dtype: Any = None) -> Tensor:
        inputs, outputs = shape[-2:] if len(shape) > 1 else [math.prod(shape)] * 2
        fan = (inputs + outputs if self._counts_outputs else inputs) * math.prod(shape[:-2])
        spread = math.sqrt(2 / max(fan, 1 + self._counts_outputs))
        if self._is_uniform:
            return RandomUniform(-spread * math.sqrt(3), spread * math.sqrt(3), self.seed)(shape, dtype)
        return TruncatedNormal(0, spread / 0.8796256610342398, self.seed)(shape, dtype)  # Cutting narrows it.


@keras("initializers.GlorotUniform", "initializers.glorot_uniform")
class GlorotUniform(_FanScaled):
    """Even, with a variance of 2 / (inputs + outputs): the default for a kernel."""

    _counts_outputs, _is_uniform = True, True


@keras("initializers.GlorotNormal", "initializers.glorot_normal")
class GlorotNormal(_FanScaled):
    """A bell curve, with a variance of 2 / (inputs + outputs)."""

    _counts_outputs, _is_uniform = True, False


@keras("initializers.HeNormal", "initializers.he_normal")
class HeNormal(_FanScaled):
    """A bell curve, with a variance of 2 / inputs, which suits `relu`."""

    _counts_outputs, _is_uniform = False, False


@keras("initializers.HeUniform", "initializers.he_uniform")
class HeUniform(_FanScaled):
    """Even, with a variance of 2 / inputs."""

    _counts_outputs, _is_uniform = False, True
