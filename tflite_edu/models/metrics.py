"""Metrics: numbers that are gathered over many batches, for people to read."""

from collections.abc import Callable
from functools import partial
from typing import Any

import tflite_edu as tf
from tflite_edu.library.trackable import Trackable
from tflite_edu.locale import tr
from tflite_edu.models import initializers, losses, names  # noqa: F401 (For their strings.)
from tflite_edu.models.losses import as_floats, paired, same_rank
from tflite_edu.models.names import keras
from tflite_edu.models.weights import Weight


@keras("metrics.Metric")
class Metric(Trackable):
    """The base of metrics. Make variables with `add_weight`, and write `update_state` and `result`."""

    def __init__(self, dtype: Any = None, name: str | None = None) -> None:
        self.name, self.dtype = name or names.unique_name(self), dtype or "float32"
        self.variables: list[Weight] = []

    def add_weight(
        self, shape: Any = (), initializer: Any = "zeros", dtype: Any = None, name: str = "variable"
    ) -> Weight:
        start = names.find("initializers", initializer)
        self.variables.append(Weight(start, shape, dtype or self.dtype, f"{self.name}/{name}"))
        return self.variables[-1]

    add_variable = add_weight

    def update_state(self, *args: Any, **kwargs: Any) -> Any:
        """Take one more batch into account."""
        raise NotImplementedError(
            f"{type(self).__name__} has no `update_state`.\n" + tr("It adds a batch to the variables.")
        )

    def result(self) -> Any:
        """The value for all the batches since the last reset."""
        raise NotImplementedError(
            f"{type(self).__name__} has no `result`.\n" + tr("It computes the value from the variables.")
        )

    def reset_state(self) -> None:
        """Forget all batches. In a loop of your own, do it at the start of each epoch."""
        for variable in self.variables:
            variable.assign(tf.zeros_like(variable))

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        self.update_state(*args, **kwargs)
        return self.result()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} name={self.name}>"


@keras("metrics.Mean")
class Mean(Metric):
    """The mean of all the values so far.

    >>> mean = tf.keras.metrics.Mean()
    >>> mean.update_state([1, 2]), mean.update_state([6])
    (None, None)
    >>> print(mean.result())
    tf.Tensor(3.0, shape=(), dtype=float32)
    """

    def __init__(self, name: str | None = "mean", dtype: Any = None) -> None:
        super().__init__(dtype, name)
        self.total, self.count = self.add_weight(name="total"), self.add_weight(name="count")

    def update_state(self, values: Any, sample_weight: Any = None) -> None:
        values = as_floats(values, self.dtype)
        weights = as_floats(1 if sample_weight is None else sample_weight, self.dtype)
        if sample_weight is not None:
            values, weights = same_rank(values, weights)
            weights = weights[(..., *[tf.newaxis] * (len(values.shape) - len(weights.shape)))]
        inner = list(range(1, len(values.shape)))  # Each example counts once, however many values it has.
        self.total.assign_add(tf.reduce_sum(tf.reduce_mean(values * weights, inner)))
        self.count.assign_add(tf.reduce_sum(tf.reduce_mean(tf.ones_like(values) * weights, inner)))

    def result(self) -> Any:
        return tf.math.divide_no_nan(self.total, self.count)


@keras("metrics.MeanMetricWrapper")
class MeanMetricWrapper(Mean):
    """The mean of what `fn(y_true, y_pred)` gives for each example."""

    def __init__(
        self, fn: Callable[..., Any], name: str | None = None, dtype: Any = None, **kwargs: Any
    ) -> None:
        super().__init__(name or getattr(fn, "__name__", None) or getattr(fn, "name", None), dtype)
        self._function = partial(fn, **kwargs)

    def update_state(self, y_true: Any, y_pred: Any, sample_weight: Any = None) -> None:  # type: ignore[override]
        each = self._function(as_floats(y_true, self.dtype), as_floats(y_pred, self.dtype))
        super().update_state(each, sample_weight)


@keras("metrics.binary_accuracy")
def binary_accuracy(y_true: Any, y_pred: Any, threshold: float = 0.5) -> Any:
    """1 where the output is on the label's side of the threshold. For logits, the threshold should be 0.

    >>> print(tf.keras.metrics.binary_accuracy([1, 0], [0.9, 0.6]).numpy())
    [1. 0.]
    """
    y_true, y_pred = paired(y_true, y_pred)
    return as_floats(y_true == as_floats(y_pred > threshold, y_true.dtype))


@keras("metrics.sparse_categorical_accuracy")
def sparse_categorical_accuracy(y_true: Any, y_pred: Any) -> Any:
    """1 where the largest output is at the label's number.

    >>> print(tf.keras.metrics.sparse_categorical_accuracy([1, 1], [[0.2, 0.8], [0.7, 0.3]]).numpy())
    [1. 0.]
    """
    y_pred = as_floats(y_pred)
    return as_floats(losses.class_numbers(y_true, y_pred) == tf.argmax(y_pred, -1))


@keras("metrics.categorical_accuracy")
def categorical_accuracy(y_true: Any, y_pred: Any) -> Any:
    """1 where the largest output is at the label's 1.

    >>> print(tf.keras.metrics.categorical_accuracy([[0, 1]], [[0.2, 0.8]]).numpy())
    [1.]
    """
    return as_floats(tf.argmax(y_true, -1) == tf.argmax(y_pred, -1))


def _are_equal(y_true: Any, y_pred: Any) -> Any:
    return tf.equal(*paired(y_true, y_pred))


class _MeanOf(MeanMetricWrapper):
    """Further arguments, such as `threshold` or `from_logits`, go to the function."""

    _of: Any

    def __init__(self, name: str | None = None, dtype: Any = None, **options: Any) -> None:
        super().__init__(type(self)._of, name or names.snake_case(type(self).__name__), dtype, **options)


@keras("metrics.Accuracy")
class Accuracy(_MeanOf):
    """How often the prediction equals the label. It takes classes' numbers, not probabilities."""

    _of = _are_equal


@keras("metrics.BinaryAccuracy")
class BinaryAccuracy(_MeanOf):
    """The mean of `binary_accuracy`. It takes a `threshold`."""

    _of = binary_accuracy


@keras("metrics.CategoricalAccuracy")
class CategoricalAccuracy(_MeanOf):
    """The share of right answers, for one-hot labels."""

    _of = categorical_accuracy


@keras("metrics.SparseCategoricalAccuracy")
class SparseCategoricalAccuracy(_MeanOf):
    """The share of right answers, for labels that are the classes' numbers."""

    _of = sparse_categorical_accuracy


@keras("metrics.MeanAbsoluteError")
class MeanAbsoluteError(_MeanOf):
    """How far off a prediction is, on average."""

    _of = losses.mean_absolute_error


@keras("metrics.MeanSquaredError")
class MeanSquaredError(_MeanOf):
    """The mean of the squared errors."""

    _of = losses.mean_squared_error


@keras("metrics.RootMeanSquaredError")
class RootMeanSquaredError(MeanSquaredError):
    """The root of that, which has the same unit as the labels."""

    def result(self) -> Any:
        return tf.sqrt(super().result())


class _Hits(Mean):
    def __init__(
        self, thresholds: float | None = None, *, name: str | None = None, dtype: Any = None
    ) -> None:
        super().__init__(name, dtype)
        self.threshold = 0.5 if thresholds is None else float(thresholds)

    def _count(self, is_hit: Any, among: Any, sample_weight: Any) -> None:
        weights = as_floats(among, self.dtype)
        if sample_weight is not None:
            weights = tf.multiply(*same_rank(weights, as_floats(sample_weight, self.dtype)))
        Mean.update_state(self, tf.reshape(is_hit, [-1]), tf.reshape(weights, [-1]))


@keras("metrics.Precision")
class Precision(_Hits):
    """Of the examples for which the model said yes, the share that were yes."""

    def update_state(self, y_true: Any, y_pred: Any, sample_weight: Any = None) -> None:  # type: ignore[override]
        y_true, y_pred = paired(y_true, y_pred)
        self._count(y_true != 0, y_pred > self.threshold, sample_weight)


@keras("metrics.Recall")
class Recall(_Hits):
    """Of the examples that were yes, the share for which the model said yes."""

    def update_state(self, y_true: Any, y_pred: Any, sample_weight: Any = None) -> None:  # type: ignore[override]
        y_true, y_pred = paired(y_true, y_pred)
        self._count(y_pred > self.threshold, y_true != 0, sample_weight)
