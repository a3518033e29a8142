"""Layers that bring numbers to a mean of about 0 and a spread of about 1."""

from typing import Any

import numpy as np

import tflite_edu as tf
from tflite_edu.core.values import nest
from tflite_edu.locale import tr
from tflite_edu.models.layer import Layer
from tflite_edu.models.layers.core import Weightless
from tflite_edu.models.names import keras
from tflite_edu.models.weights import eagerly


class _AlongAxes(Layer):
    """Its weights have a number for each place along `axis`."""

    axis: Any

    _takes_one_tensor = True

    def _axes(self, rank: int) -> tuple[list[int], list[int]]:
        """Those of `axis`, and the others."""
        chosen = sorted(range(rank)[axis] for axis in nest.flatten(self.axis) if axis is not None)
        return chosen, [axis for axis in range(rank) if axis not in chosen]

    def _weight_shape(self, input_shape: Any) -> list[int]:
        return [input_shape[axis] for axis in self._axes(len(input_shape))[0]]

    def _weight(self, name: str, input_shape: Any, initializer: Any, trainable: bool) -> Any:
        return self.add_weight(self._weight_shape(input_shape), initializer, trainable=trainable, name=name)

    def _lined_up(self, x: Any, *weights: Any) -> list[Any]:
        """With axes of size 1 added, so that they broadcast against `x`."""
        chosen = self._axes(len(x.shape))[0]
        key = tuple(slice(None) if axis in chosen else None for axis in range(len(x.shape)))
        return [None if weight is None else weight[key] for weight in weights]


class _Learned(_AlongAxes):
    """After normalizing, it scales by `gamma` and shifts by `beta`, which it learns."""

    def __init__(
        self, axis: Any = -1, epsilon: float = 0.001, center: bool = True, scale: bool = True, **kwargs: Any
    ) -> None:
        self._starts = kwargs.pop("gamma_initializer", "ones"), kwargs.pop("beta_initializer", "zeros")
        super().__init__(**kwargs)
        self.axis, self.epsilon, self.center, self.scale = axis, epsilon, center, scale

    def build(self, input_shape: Any) -> None:
        self.gamma = self._weight("gamma", input_shape, self._starts[0], True) if self.scale else None
        self.beta = self._weight("beta", input_shape, self._starts[1], True) if self.center else None

    def _normalized(self, x: Any, mean: Any, variance: Any) -> Any:
        beta, gamma = self._lined_up(x, self.beta, self.gamma)
        return tf.nn.batch_normalization(x, mean, variance, beta, gamma, self.epsilon)


@keras("layers.BatchNormalization")
class BatchNormalization(_Learned):
    """While training, normalizes each feature over the batch. Otherwise it uses the averages that it kept."""

    def __init__(
        self,
        axis: int = -1,
        momentum: float = 0.99,
        epsilon: float = 0.001,
        center: bool = True,
        scale: bool = True,
        **kwargs: Any,
    ) -> None:
        super().__init__(axis, epsilon, center, scale, **kwargs)
        self.momentum = momentum

    def build(self, input_shape: Any) -> None:
        super().build(input_shape)
        self.moving_mean = self._weight("moving_mean", input_shape, "zeros", False)
        self.moving_variance = self._weight("moving_variance", input_shape, "ones", False)

    def call(self, inputs: Any, training: bool = False) -> Any:
        x = tf.cast(inputs, self.dtype)
        moments = averages = (self.moving_mean, self.moving_variance)
        if training and self.trainable:
            moments = tf.nn.moments(x, self._axes(len(x.shape))[1])
            for average, new in zip(averages, moments):
                average.assign(average * self.momentum + new * (1 - self.momentum))
        return self._normalized(x, *self._lined_up(x, *moments))


@keras("layers.LayerNormalization")
class LayerNormalization(_Learned):
    """Normalizes each example over its own features, the same way in training and afterwards."""

    def call(self, inputs: Any) -> Any:
        x = tf.cast(inputs, self.dtype)
        return self._normalized(x, *tf.nn.moments(x, self._axes(len(x.shape))[0], keepdims=True))


@keras("layers.Normalization")
class Normalization(_AlongAxes):
    """Normalizes each feature by a fixed mean and variance: those given, or those that `adapt` finds."""

    def __init__(
        self, axis: Any = -1, mean: Any = None, variance: Any = None, invert: bool = False, **kwargs: Any
    ) -> None:
        if (mean is None) != (variance is None):
            raise ValueError(
                "When setting values directly, both `mean` and `variance` must be set.\n" + tr("Or neither.")
            )
        super().__init__(**kwargs)
        self.axis, self.invert, self._given = axis, invert, None if mean is None else (mean, variance)

    def build(self, input_shape: Any) -> None:
        if self._given is None:
            self._kept = [
                self._weight("mean", input_shape, "zeros", False),
                self._weight("variance", input_shape, "ones", False),
            ]
            self.add_weight((), "zeros", "int64", False, name="count")  # Keras has it too, and never uses it.
        else:
            shape = self._weight_shape(input_shape)
            self._kept = [tf.keras.initializers.Constant(value)(shape, self.dtype) for value in self._given]
        self._like = tf.TensorSpec([None] * len(input_shape))

    @eagerly()
    def adapt(self, data: Any) -> None:
        """Measure the mean and the variance of an array, or of a dataset of batches."""
        values = np.concatenate(list(data)) if isinstance(data, tf.data.Dataset) else np.asarray(data)
        if not self.built:
            self.build(values.shape)
        for weight, value in zip(self._kept, tf.nn.moments(values.astype(float), self._axes(values.ndim)[1])):
            weight.assign(tf.cast(value, self.dtype))

    @property
    def mean(self) -> Any:
        return self._lined_up(self._like, self._kept[0])[0]

    @property
    def variance(self) -> Any:
        return self._lined_up(self._like, self._kept[1])[0]

    def call(self, inputs: Any) -> Any:
        x, spread = tf.cast(inputs, self.dtype), tf.maximum(tf.sqrt(self.variance), 1e-7)
        return x * spread + self.mean if self.invert else (x - self.mean) / spread


@keras("layers.Rescaling")
class Rescaling(Weightless):
    """`x * scale + offset`. A scale of 1 / 255 brings pixels into the range from 0 to 1."""

    def __init__(self, scale: Any, offset: Any = 0.0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.scale, self.offset = scale, offset

    def call(self, inputs: Any) -> Any:
        return tf.cast(inputs, self.dtype) * self.scale + self.offset
