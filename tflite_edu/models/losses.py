"""Losses. A function gives one number for each example; a class also weighs those and makes them one."""

from collections.abc import Callable
from functools import partial
from typing import Any

import tflite_edu as tf
from tflite_edu.core.call_site import warn
from tflite_edu.core.errors import unsupported
from tflite_edu.locale import tr
from tflite_edu.models import names
from tflite_edu.models.names import keras

EPSILON = 1e-7  # Probabilities are kept this far from 0 and 1, so that their logarithms are finite.
_MEAN = "sum_over_batch_size"


def as_floats(x: Any, dtype: Any = None) -> Any:
    x = tf.convert_to_tensor(x)
    dtype = dtype or (x.dtype if x.dtype.is_floating else tf.float32)
    return x if x.dtype == dtype else tf.cast(x, dtype)


def same_rank(a: Any, b: Any) -> tuple[Any, Any]:
    """Line up [n] with [n, 1]. Left alone, they would broadcast to [n, n]."""
    if len(b.shape) == len(a.shape) + 1 and b.shape[-1] == 1:
        return (a[:, tf.newaxis], b) if len(a.shape) == 1 else (a, b[..., 0])
    return same_rank(b, a)[::-1] if len(a.shape) == len(b.shape) + 1 else (a, b)


def paired(y_true: Any, y_pred: Any) -> tuple[Any, Any]:
    y_pred = as_floats(y_pred)
    return same_rank(as_floats(y_true, y_pred.dtype), y_pred)


def _error(y_true: Any, y_pred: Any) -> Any:
    y_true, y_pred = paired(y_true, y_pred)
    return y_pred - y_true


def _check_labels(y_true: Any, y_pred: Any, wanted: Any, advice: str) -> None:
    if not y_true.shape.is_compatible_with(wanted):
        raise ValueError(
            "Arguments `target` and `output` must have shapes that fit the loss. Received: "
            f"target.shape={y_true.shape}, output.shape={y_pred.shape}\n"
            + tr("The labels should have the shape {}. {}", wanted, advice)
        )


def _logits(y_pred: Any, from_logits: bool) -> Any:
    """The logits, if they were given or can be had. None if there are only probabilities."""
    logits = getattr(y_pred, "_keras_logits", None)
    if logits is not None and from_logits:
        warn(
            tr(
                "The loss has `from_logits=True`, but got the result of a softmax or a sigmoid. Drop "
                "one of the two."
            ),
            UserWarning,
        )
    if logits is None and not from_logits:
        tf.numpy_function(_warn_of_logits, [y_pred], [])
    if logits is not None:
        return as_floats(logits)
    return y_pred if from_logits else None


def _warn_of_logits(y_pred: Any) -> None:
    if ((y_pred < -0.001) | (y_pred > 1.001)).any():
        warn(
            tr(
                "The loss expects probabilities, but got numbers outside 0 to 1. Keras clips them with "
                "no warning, and the model then learns badly. Give the loss `from_logits=True`, or end "
                "the model with a softmax or a sigmoid."
            ),
            UserWarning,
        )


def _log(probabilities: Any) -> Any:
    return tf.math.log(tf.clip_by_value(probabilities, EPSILON, 1 - EPSILON))


def _and_metrics(*spellings: str) -> Any:
    return keras(*(f"{module}.{name}" for module in ("losses", "metrics") for name in spellings))


@_and_metrics("mean_squared_error", "mse", "MSE")
def mean_squared_error(y_true: Any, y_pred: Any) -> Any:
    """The mean of the squared differences, along the last axis.

    >>> print(tf.keras.losses.mse([[0.0, 0.0]], [[1.0, 3.0]]))
    tf.Tensor([5.], shape=(1,), dtype=float32)
    """
    return tf.reduce_mean(tf.square(_error(y_true, y_pred)), -1)


@_and_metrics("mean_absolute_error", "mae", "MAE")
def mean_absolute_error(y_true: Any, y_pred: Any) -> Any:
    """The mean of the differences' sizes, along the last axis.

    >>> print(tf.keras.losses.mae([[0.0, 0.0]], [[1.0, -3.0]]))
    tf.Tensor([2.], shape=(1,), dtype=float32)
    """
    return tf.reduce_mean(tf.abs(_error(y_true, y_pred)), -1)


@_and_metrics("huber")
def huber(y_true: Any, y_pred: Any, delta: float = 1.0) -> Any:
    """Half the square for a difference up to `delta`, and a straight line beyond. So outliers count for less.

    >>> print(tf.keras.losses.huber([[0.0], [0.0]], [[1.0], [3.0]]))
    tf.Tensor([0.5 2.5], shape=(2,), dtype=float32)
    """
    size = tf.abs(_error(y_true, y_pred))
    return tf.reduce_mean(tf.where(size <= delta, size * size / 2, delta * (size - delta / 2)), -1)


@_and_metrics("binary_crossentropy")
def binary_crossentropy(
    y_true: Any, y_pred: Any, from_logits: bool = False, label_smoothing: float = 0.0, axis: int = -1
) -> Any:
    """For yes-or-no questions: a label of 0 or 1 for each output.

    >>> print(tf.keras.losses.binary_crossentropy([[1]], [[0.5]]).numpy().round(3))
    [0.693]
    """
    y_true, y_pred = paired(y_true, y_pred)
    advice = tr(
        "For two classes, end the model with Dense(1). For more, use sparse_categorical_crossentropy."
    )
    _check_labels(y_true, y_pred, y_pred.shape, advice)
    y_true = y_true * (1 - label_smoothing) + label_smoothing / 2
    if (logits := _logits(y_pred, from_logits)) is not None:
        return tf.reduce_mean(tf.nn.sigmoid_cross_entropy_with_logits(y_true, logits), axis)
    kept = tf.clip_by_value(y_pred, EPSILON, 1 - EPSILON)
    return -tf.reduce_mean(y_true * tf.math.log(kept) + (1 - y_true) * tf.math.log(1 - kept), axis)


@_and_metrics("categorical_crossentropy")
def categorical_crossentropy(
    y_true: Any, y_pred: Any, from_logits: bool = False, label_smoothing: float = 0.0, axis: int = -1
) -> Any:
    """For one class among several, with labels that are one-hot rows.

    >>> print(tf.keras.losses.categorical_crossentropy([[0, 1]], [[0.5, 0.5]]).numpy().round(3))
    [0.693]
    """
    y_pred = as_floats(y_pred)
    y_true = as_floats(y_true, y_pred.dtype)
    advice = tr("They must be one-hot rows. For the classes' numbers, use sparse_categorical_crossentropy.")
    _check_labels(y_true, y_pred, y_pred.shape, advice)
    if y_pred.shape[axis] == 1:
        warn(
            tr("With only one class this loss is always 0. For yes or no, use binary_crossentropy."),
            UserWarning,
        )
    if label_smoothing:
        y_true = y_true * (1 - label_smoothing) + label_smoothing / y_pred.shape[axis]
    if (logits := _logits(y_pred, from_logits)) is not None:
        return tf.nn.softmax_cross_entropy_with_logits(y_true, logits, axis)
    return -tf.reduce_sum(y_true * _log(y_pred / tf.reduce_sum(y_pred, axis, keepdims=True)), axis)


def class_numbers(y_true: Any, y_pred: Any) -> Any:
    labels = tf.cast(y_true, tf.int64)
    if len(labels.shape) == len(y_pred.shape) and labels.shape[-1] == 1:
        labels = labels[..., 0]
    advice = tr("They must be the classes' numbers. For one-hot rows, use categorical_crossentropy.")
    _check_labels(labels, y_pred, y_pred.shape[:-1], advice)
    return labels


@_and_metrics("sparse_categorical_crossentropy")
def sparse_categorical_crossentropy(
    y_true: Any, y_pred: Any, from_logits: bool = False, ignore_class: int | None = None, axis: int = -1
) -> Any:
    """For one class among several, with labels that are the classes' numbers, from 0.

    >>> print(tf.keras.losses.sparse_categorical_crossentropy([1], [[0.5, 0.5]]).numpy().round(3))
    [0.693]
    """
    unsupported("sparse_categorical_crossentropy", ignore_class=ignore_class, axis=axis != -1)
    y_pred = as_floats(y_pred)
    labels, logits = class_numbers(y_true, y_pred), _logits(y_pred, from_logits)
    return tf.nn.sparse_softmax_cross_entropy_with_logits(labels, _log(y_pred) if logits is None else logits)


@keras("losses.Loss")
class Loss:
    """The base of losses. Write `call(self, y_true, y_pred)`, which gives a number for each example.

    `reduction` is "sum_over_batch_size", which is the mean, or "sum", or None to keep them all.
    """

    def __init__(self, name: str | None = None, reduction: str | None = _MEAN, dtype: Any = None) -> None:
        if reduction not in (_MEAN, "mean", "sum", "none", None):
            raise ValueError(
                f"Invalid value for argument `reduction`: {reduction}\n"
                + tr("Give '{}', 'sum' or None.", _MEAN)
            )
        self.name, self.reduction, self.dtype = name or names.unique_name(self), reduction, dtype or "float32"

    def call(self, y_true: Any, y_pred: Any) -> Any:
        raise NotImplementedError(
            f"{type(self).__name__} has no `call` method.\n" + tr("Write the loss there.")
        )

    def __call__(self, y_true: Any, y_pred: Any, sample_weight: Any = None) -> Any:
        y_true, y_pred = as_floats(y_true, self.dtype), as_floats(y_pred, self.dtype)
        each = as_floats(self.call(y_true, y_pred), self.dtype)
        if sample_weight is not None:
            each = tf.multiply(*same_rank(each, as_floats(sample_weight, self.dtype)))
        if self.reduction in (None, "none"):
            return each
        return tf.reduce_sum(each) if self.reduction == "sum" else tf.reduce_mean(each)


class FunctionLoss(Loss):
    """A function of `(y_true, y_pred)` as a loss."""

    def __init__(
        self,
        function: Callable[..., Any],
        reduction: str | None = _MEAN,
        name: str | None = None,
        **options: Any,
    ) -> None:
        super().__init__(name or getattr(function, "__name__", None), reduction, options.pop("dtype", None))
        self._function = partial(function, **options)
        vars(self).update(options)

    def call(self, y_true: Any, y_pred: Any) -> Any:
        return self._function(*same_rank(y_true, y_pred))


@keras("losses.MeanSquaredError")
class MeanSquaredError(FunctionLoss):
    """The usual loss for predicting a number.

    >>> print(tf.keras.losses.MeanSquaredError()([0.0, 0.0], [1.0, 3.0]))
    tf.Tensor(5.0, shape=(), dtype=float32)
    """

    def __init__(self, reduction: str | None = _MEAN, name: str | None = None, dtype: Any = None) -> None:
        super().__init__(mean_squared_error, reduction, name, dtype=dtype)


@keras("losses.MeanAbsoluteError")
class MeanAbsoluteError(FunctionLoss):
    """Like `MeanSquaredError`, but a large error counts only as much as its size."""

    def __init__(self, reduction: str | None = _MEAN, name: str | None = None, dtype: Any = None) -> None:
        super().__init__(mean_absolute_error, reduction, name, dtype=dtype)


@keras("losses.Huber")
class Huber(FunctionLoss):
    """`huber` as a class."""

    def __init__(self, delta: float = 1.0, reduction: str | None = _MEAN, name: str = "huber_loss") -> None:
        super().__init__(huber, reduction, name, delta=delta)


class _Crossentropy(FunctionLoss):
    _of: Any

    def __init__(
        self,
        from_logits: bool = False,
        label_smoothing: float = 0.0,
        axis: int = -1,
        reduction: str | None = _MEAN,
        name: str | None = None,
        dtype: Any = None,
    ) -> None:
        options: Any = {"from_logits": from_logits, "label_smoothing": label_smoothing, "axis": axis}
        super().__init__(type(self)._of, reduction, name, dtype=dtype, **options)


@keras("losses.BinaryCrossentropy")
class BinaryCrossentropy(_Crossentropy):
    """For yes or no. Say `from_logits=True` if the model does not end with a sigmoid."""

    _of = binary_crossentropy


@keras("losses.CategoricalCrossentropy")
class CategoricalCrossentropy(_Crossentropy):
    """For one-hot labels. Say `from_logits=True` if the model does not end with a softmax."""

    _of = categorical_crossentropy


@keras("losses.SparseCategoricalCrossentropy")
class SparseCategoricalCrossentropy(FunctionLoss):
    """For labels that are the classes' numbers. Say `from_logits=True` if the model has no last softmax."""

    def __init__(
        self,
        from_logits: bool = False,
        ignore_class: int | None = None,
        reduction: str | None = _MEAN,
        *,
        name: str | None = None,
        dtype: Any = None,
    ) -> None:
        options: Any = {"from_logits": from_logits, "ignore_class": ignore_class, "dtype": dtype}
        super().__init__(sparse_categorical_crossentropy, reduction, name, **options)


@keras("losses.Reduction")
class Reduction:
    """Names for the values of `reduction`."""

    NONE, SUM, SUM_OVER_BATCH_SIZE = "none", "sum", _MEAN
