"""Convolution and pooling layers, for sequences and for images. The channels are the last axis."""

from collections.abc import Iterable
from typing import Any

import tflite_edu as tf
from tflite_edu.core.errors import unsupported
from tflite_edu.locale import tr
from tflite_edu.models.layer import Layer
from tflite_edu.models.layers.core import KernelLayer, Weightless, check_positive
from tflite_edu.models.names import keras


class _Sliding(Layer):
    """A layer that moves a window along `rank` axes."""

    rank: int

    _takes_one_tensor = True

    def _sizes(self, given: Any, name: str) -> tuple[int, ...]:
        sizes = tuple(given) if isinstance(given, Iterable) else (given,) * self.rank
        if len(sizes) != self.rank:
            raise ValueError(
                f"The `{name}` argument must be a tuple of {self.rank} integers.\n" + tr("It is {}.", given)
            )
        for size in sizes:
            check_positive(**{name: size})
        return sizes

    def _set_format(self, data_format: str | None, padding: str = "valid", *more: str) -> None:
        unsupported(type(self).__name__, data_format=data_format not in (None, "channels_last"))
        self.padding = str(padding).lower()
        if self.padding not in ("valid", "same", *more):
            raise ValueError(
                "The `padding` argument must be 'valid' or 'same'.\n" + tr("It is {!r}.", padding)
            )

    def _check_rank(self, x: Any) -> None:
        if (found := len(x.shape)) != self.rank + 2:
            axes = "[batch, steps, channels]" if self.rank == 1 else "[batch, rows, columns, channels]"
            fix = tr(" Add a missing channel with [..., tf.newaxis], or a missing batch with [tf.newaxis].")
            advice = tr(
                "The axes must be {}.{} An Input's shape leaves out the batch.",
                axes,
                fix if found < self.rank + 2 else "",
            )
            raise self._incompatible(f"ndim={self.rank + 2}, found ndim={found}", x, advice)

    def _check_window(self, x: Any, window: Iterable[int]) -> None:
        self._check_rank(x)
        window = tuple(window)
        if self.padding == "valid" and any(
            n is not None and n < size for n, size in zip(x.shape[1:], window)
        ):
            raise ValueError(
                f'Computed output size would be zero or negative, in layer "{self.name}".\n'
                + tr(
                    "Its window covers {}, but its input has only {}. Each convolution and each "
                    "pooling makes the image smaller. Use fewer of them, or padding='same'.",
                    window,
                    x.shape[1:-1],
                )
            )


class _Conv(_Sliding, KernelLayer):
    def __init__(
        self,
        filters: int,
        kernel_size: Any,
        strides: Any = 1,
        padding: str = "valid",
        data_format: str | None = None,
        dilation_rate: Any = 1,
        groups: int = 1,
        activation: Any = None,
        use_bias: bool = True,
        **kwargs: Any,
    ) -> None:
        check_positive(filters=filters, groups=groups)
        super().__init__(activation, use_bias, **kwargs)
        self._set_format(data_format, padding, *["causal"] if self.rank == 1 else [])
        self.filters, self.groups = filters, groups
        self.kernel_size = self._sizes(kernel_size, "kernel_size")
        self.strides = self._sizes(strides, "strides")
        self.dilation_rate = self._sizes(dilation_rate, "dilation_rate")
        if max(self.strides) > 1 and max(self.dilation_rate) > 1:
            raise ValueError(
                "`strides > 1` not supported in conjunction with `dilation_rate > 1`.\n"
                + tr("Use one of them.")
            )
        self._reach = [(size - 1) * gap + 1 for size, gap in zip(self.kernel_size, self.dilation_rate)]

    def _check(self, x: Any) -> None:
        self._check_window(x, self._reach)
        if self.built:
            self._check_last_size(x, self.kernel.shape[-2] * self.groups)

    def build(self, input_shape: Any) -> None:
        channels = input_shape[-1] and input_shape[-1] // self.groups
        self._add_kernel_and_bias((*self.kernel_size, channels, self.filters))

    def call(self, inputs: Any) -> Any:
        x = tf.cast(inputs, self.dtype)
        if self.padding == "causal":  # So that no step sees a later one.
            x = tf.pad(x, [[0, 0], [self._reach[0] - 1, 0], [0, 0]])
        convolve: Any = tf.nn.conv1d if self.rank == 1 else tf.nn.conv2d
        padding = "SAME" if self.padding == "same" else "VALID"
        return self._finish(convolve(x, self.kernel, self.strides, padding, dilations=self.dilation_rate))


@keras("layers.Conv1D", "layers.Convolution1D")
class Conv1D(_Conv):
    """`Conv2D` for sequences, [batch, steps, channels]. Its padding may also be "causal"."""

    rank = 1


@keras("layers.Conv2D", "layers.Convolution2D")
class Conv2D(_Conv):
    """Slides `filters` small patterns over each image. Its further arguments are those of `Dense`.

    >>> layer = tf.keras.layers.Conv2D(8, 3, activation="relu")
    >>> print(layer(tf.zeros([1, 28, 28, 1])).shape, layer.count_params())
    (1, 26, 26, 8) 80
    """

    rank = 2


class _Pooling(_Sliding, Weightless):
    _takes_the_largest = False

    def __init__(
        self,
        pool_size: Any = 2,
        strides: Any = None,
        padding: str = "valid",
        data_format: str | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self._set_format(data_format, padding)
        self.pool_size = self._sizes(pool_size, "pool_size")
        self.strides = self._sizes(pool_size if strides is None else strides, "strides")

    def _check(self, x: Any) -> None:
        self._check_window(x, self.pool_size)

    def call(self, inputs: Any) -> Any:
        pool = tf.nn.max_pool if self._takes_the_largest else tf.nn.avg_pool
        return pool(inputs, self.pool_size, self.strides, self.padding.upper())


@keras("layers.MaxPooling1D", "layers.MaxPool1D")
class MaxPooling1D(_Pooling):
    """The largest value in each run of steps."""

    rank, _takes_the_largest = 1, True


@keras("layers.MaxPooling2D", "layers.MaxPool2D")
class MaxPooling2D(_Pooling):
    """The largest value in each square. By default that halves the rows and the columns."""

    rank, _takes_the_largest = 2, True


@keras("layers.AveragePooling1D", "layers.AvgPool1D")
class AveragePooling1D(_Pooling):
    """The mean of each run of steps."""

    rank = 1


@keras("layers.AveragePooling2D", "layers.AvgPool2D")
class AveragePooling2D(_Pooling):
    """The mean of each square."""

    rank = 2


class _GlobalPooling(_Sliding, Weightless):
    _takes_the_largest = False

    def __init__(self, data_format: str | None = None, keepdims: bool = False, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._set_format(data_format)
        self.keepdims = keepdims

    def _check(self, x: Any) -> None:
        self._check_rank(x)

    def call(self, inputs: Any) -> Any:
        reduce = tf.reduce_max if self._takes_the_largest else tf.reduce_mean
        return reduce(inputs, [1, 2][: self.rank], self.keepdims)


@keras("layers.GlobalAveragePooling1D", "layers.GlobalAvgPool1D")
class GlobalAveragePooling1D(_GlobalPooling):
    """The mean of each channel over the whole sequence."""

    rank = 1


@keras("layers.GlobalAveragePooling2D", "layers.GlobalAvgPool2D")
class GlobalAveragePooling2D(_GlobalPooling):
    """The mean of each channel over the whole image."""

    rank = 2


@keras("layers.GlobalMaxPooling1D", "layers.GlobalMaxPool1D")
class GlobalMaxPooling1D(_GlobalPooling):
    """The largest value of each channel in the whole sequence."""

    rank, _takes_the_largest = 1, True


@keras("layers.GlobalMaxPooling2D", "layers.GlobalMaxPool2D")
class GlobalMaxPooling2D(_GlobalPooling):
    """The largest value of each channel in the whole image."""

    rank, _takes_the_largest = 2, True
