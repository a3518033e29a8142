"""Measures of how wrong a prediction is."""

from typing import Any

from tflite_edu.core import dims, dtypes
from tflite_edu.core.context import executing_eagerly
from tflite_edu.core.dims import Dims
from tflite_edu.core.dispatch import apply, convert_to_tensor
from tflite_edu.core.dtypes import FLOATS
from tflite_edu.core.errors import Refusal
from tflite_edu.core.graph import GraphKeys, get_default_graph
from tflite_edu.core.op import DATA, INDEX, Op
from tflite_edu.core.scopes import op_scope
from tflite_edu.core.tensor import Array, Name, Tensor, TensorLike
from tflite_edu.ops import (
    activations,
    arithmetic,
    casting,
    custom_gradients,
    division,
    elementary,
    logic,
    ranges,
    reductions,
    reshaping,
)
from tflite_edu.ops.gradient_tools import broadcast_like, reshape_like, sum_like
from tflite_edu.ops.grouping import first_true

L2_LOSS = Op(
    "L2Loss",
    lambda xp, t: (t * t).sum() / 2,
    {"t": DATA},
    FLOATS,
    dims.scalar,
    gradient=[lambda g, y, t: g * t],
)


def l2_loss(t: TensorLike, name: Name = None) -> Tensor:
    """Half the sum of the squares.

    >>> print(tf.nn.l2_loss([3.0, 4.0]))
    tf.Tensor(12.5, shape=(), dtype=float32)
    """
    return apply(L2_LOSS, t, name=name)


def _paired(labels: TensorLike, logits: TensorLike) -> tuple[Tensor, Tensor]:
    if labels is None or logits is None:
        raise ValueError("Both labels and logits must be provided.\nName them: labels=..., logits=...")
    logits = convert_to_tensor(logits, name="logits")
    labels = convert_to_tensor(labels, name="labels")
    if not labels.shape.is_compatible_with(logits.shape):
        raise ValueError(
            f"`logits` and `labels` must have the same shape, received ({logits.shape} vs {labels.shape}).\n"
            "They are not broadcast. Reshape the labels, perhaps with labels[:, tf.newaxis]."
        )
    return labels, logits


def sigmoid_cross_entropy_with_logits(
    labels: TensorLike = None, logits: TensorLike = None, name: Name = None
) -> Tensor:
    """The loss of each yes-or-no prediction. Give it the raw scores, not their sigmoid.

    >>> print(tf.nn.sigmoid_cross_entropy_with_logits(labels=[1.0, 0.0], logits=[0.0, 10.0]))
    tf.Tensor([ 0.6931472 10.000046 ], shape=(2,), dtype=float32)
    """
    with op_scope(name, "logistic_loss", logits, labels) as name:
        labels, logits = _paired(labels, logits)
        # It is softplus(x) - x * label, arranged so that a small loss is not lost beside a large x.
        positive = logits >= 0
        remainder = elementary.log1p(elementary.exp(logic.where(positive, -logits, logits)))
        return arithmetic.add(logic.where(positive, logits, 0) - logits * labels, remainder, name)


def weighted_cross_entropy_with_logits(
    labels: TensorLike, logits: TensorLike, pos_weight: TensorLike, name: Name = None
) -> Tensor:
    """The sigmoid cross-entropy, with the loss of positive examples scaled by `pos_weight`.

    >>> print(tf.nn.weighted_cross_entropy_with_logits([1.0, 0.0], [0.0, 0.0], pos_weight=2.0))
    tf.Tensor([1.3862944 0.6931472], shape=(2,), dtype=float32)
    """
    with op_scope(name, "logistic_loss", logits, labels) as name:
        labels, logits = _paired(labels, logits)
        weight = 1 + (pos_weight - 1) * labels
        return arithmetic.add((1 - labels) * logits, weight * activations.softplus(-logits), name)


def softmax_cross_entropy_with_logits(
    labels: TensorLike, logits: TensorLike, axis: int = -1, name: Name = None
) -> Tensor:
    """The loss of each choice among classes, given one-hot labels. Give it raw scores, not their softmax.

    >>> print(tf.nn.softmax_cross_entropy_with_logits(labels=[[0.0, 1.0]], logits=[[0.0, 0.0]]))
    tf.Tensor([0.6931472], shape=(1,), dtype=float32)
    """
    with op_scope(name, "softmax_cross_entropy_with_logits", logits, labels) as name:
        logits = convert_to_tensor(logits, name="logits")
        labels = casting.cast(labels, logits.dtype)
        if logits._dims and len(labels._dims or ()) > len(logits._dims):
            labels = reshape_like(labels, logits)  # TensorFlow flattens both into rows, and so allows this.
        return apply(SOFTMAX_LOSS, logits, labels, name=name, axis=reshaping.as_int(axis))


def _softmax_loss_shape(logits: Dims, labels: Dims, axis: int) -> Dims:
    """The labels and the logits broadcast together, and the axis of the classes vanishes."""
    if (shape := dims.at_least_rank(dims.broadcast(logits, labels), 1, "logits")) is None:
        return None
    if logits and len(logits) == len(shape) > 2:  # As in TensorFlow, the logits then have the last word.
        shape = tuple(own if size is None else size for size, own in zip(shape, logits))
    axis = dims.axis_of(axis, len(shape))
    return shape[:axis] + shape[axis + 1 :]


def _softmax_loss_gradient(g: Tensor, y: Tensor, logits: Tensor, labels: Tensor, axis: int) -> list[Tensor]:
    g = reshaping.expand_dims(g, axis)
    # Like TensorFlow's, this takes each row of labels to add up to 1.
    to_logits = g * (activations.softmax(logits, axis) - labels)
    return [sum_like(to_logits, logits), sum_like(-g * activations.log_softmax(logits, axis), labels)]


SOFTMAX_LOSS = Op(
    "SoftmaxCrossEntropyWithLogits",
    lambda xp, logits, labels, axis: (-labels * activations.LOG_SOFTMAX.kernel(xp, logits, axis)).sum(
        axis=axis
    ),
    {"features": DATA, "labels": DATA},
    FLOATS,
    _softmax_loss_shape,
    gradient=_softmax_loss_gradient,
)


def _picked_shape(scores: Dims, classes: Dims) -> Dims:
    """One result for each label. The scores have the labels' shape, and a last axis for the classes."""
    why = f"The scores are {dims.show(scores)} and the labels {dims.show(classes)}. Give one label a row."
    return dims.merge(
        scores and scores[:-1], classes, why, "logits and labels must have the same first dimension"
    )


def _score_of_class(xp: Any, scores: Array, classes: Array) -> Array:
    count = scores.shape[-1]
    if (place := first_true(xp, (classes < 0) | (classes >= count))) is not None:
        raise Refusal(
            f"Received a label value of {int(classes[place])} which is outside the valid range of "
            f"[0, {count}).",
            "Classes count from 0, and the last axis of the logits needs a score for each.",
        )
    return xp.take_along_axis(scores, classes[..., None], -1)[..., 0]


SCORE_OF_CLASS = Op(
    "ScoreOfClass",
    _score_of_class,
    {"features": DATA, "labels": INDEX},
    FLOATS,
    _picked_shape,
    gradient=[
        lambda g, y, scores, classes: (
            g[..., None] * ranges.one_hot(classes, reshaping.shape(scores)[-1], dtype=g.dtype)
        )
    ],
)


def sparse_softmax_cross_entropy_with_logits(
    labels: TensorLike, logits: TensorLike, name: Name = None
) -> Tensor:
    """The softmax cross-entropy, given each label as the number of its class.

    >>> print(tf.nn.sparse_softmax_cross_entropy_with_logits(labels=[1], logits=[[0.0, 0.0]]))
    tf.Tensor([0.6931472], shape=(1,), dtype=float32)
    """
    with op_scope(name, "SparseSoftmaxCrossEntropyWithLogits", labels, logits) as name:
        labels, logits = convert_to_tensor(labels), convert_to_tensor(logits)
        if logits._dims == () or not dims.compatible(logits._dims and logits._dims[:-1], labels._dims):
            raise ValueError(
                f"`labels.shape` must equal `logits.shape` except for the last dimension. Received: "
                f"labels.shape={labels.shape} and logits.shape={logits.shape}\n"
                "For one-hot labels, use softmax_cross_entropy_with_logits."
            )
        return arithmetic.negative(apply(SCORE_OF_CLASS, activations.log_softmax(logits), labels), name)


def in_top_k(targets: TensorLike, predictions: TensorLike, k: TensorLike, name: Name = None) -> Tensor:
    """Whether each row's true class is among its `k` highest scores. Ties count in its favour.

    >>> print(tf.nn.in_top_k([0, 0], [[0.1, 0.9], [0.8, 0.2]], k=1))
    tf.Tensor([False  True], shape=(2,), dtype=bool)
    """
    with op_scope(name, "in_top_k", predictions, targets) as name:
        scores, targets = convert_to_tensor(predictions, dtypes.float32), convert_to_tensor(targets)
        exists = (targets >= 0) & (targets < reshaping.shape(scores, targets.dtype)[1])
        own = apply(SCORE_OF_CLASS, scores, targets * casting.cast(exists, targets.dtype))
        ahead = reductions.count_nonzero(scores > own[:, None], 1)
        is_sound = exists & reductions.reduce_all(logic.is_finite(scores), 1)
        return logic.logical_and(ahead < casting.cast(k, dtypes.int64), is_sound, name)


def mean_squared_error(y_true: TensorLike, y_pred: TensorLike) -> Tensor:
    """The mean of the squared errors along the last axis.

    >>> print(tf.losses.MSE([[1.0, 2.0]], [[1.0, 4.0]]))
    tf.Tensor([2.], shape=(1,), dtype=float32)
    """
    predicted = convert_to_tensor(y_pred)
    actual = casting.cast(convert_to_tensor(y_true, dtype_hint=predicted.dtype), predicted.dtype)
    if predicted._dims and actual._dims:  # A column and a vector are taken to mean the same.
        if predicted._dims[-1] == 1 and len(predicted._dims) == len(actual._dims) + 1:
            actual = actual[..., None]
        elif actual._dims[-1] == 1 and len(actual._dims) == len(predicted._dims) + 1:
            predicted = predicted[..., None]
    return reductions.reduce_mean(arithmetic.square(predicted - actual), -1)


def mean_squared_error_v1(
    labels: TensorLike, predictions: TensorLike, weights: TensorLike = 1.0, scope: Name = None
) -> Tensor:
    """The mean of the squared errors as one float32, over all the elements whose weight is not zero.

    >>> print(tf.compat.v1.losses.mean_squared_error([1.0, 2.0], [1.0, 4.0]))
    tf.Tensor(2.0, shape=(), dtype=float32)
    """
    with op_scope(scope, "mean_squared_error", predictions, labels, weights) as name:
        labels, predictions = (casting.cast(x, dtypes.float32) for x in (labels, predictions))
        predictions.shape.assert_is_compatible_with(labels.shape)
        return _weighted_mean(arithmetic.squared_difference(predictions, labels), weights, name)


def _weighted_mean(errors: Tensor, weights: TensorLike, name: Name) -> Tensor:
    """How each of 1.x's `tf.losses` ends: an element whose weight is zero does not count."""
    weights = casting.cast(weights, errors.dtype)
    errors *= weights
    counted = reductions.count_nonzero(broadcast_like(weights, errors), dtype=errors.dtype)
    loss = division.divide_no_nan(reductions.reduce_sum(errors), counted, name)
    if not executing_eagerly():
        get_default_graph().add_to_collection(GraphKeys.LOSSES, loss)
    return loss


def sigmoid_cross_entropy(
    multi_class_labels: TensorLike,
    logits: TensorLike,
    weights: TensorLike = 1.0,
    label_smoothing: float = 0,
    scope: Name = None,
) -> Tensor:
    """The mean loss of some yes-or-no choices. `label_smoothing` moves the labels towards one half.

    >>> print(tf.compat.v1.losses.sigmoid_cross_entropy([1, 0], [0.0, 0.0]))
    tf.Tensor(0.6931472, shape=(), dtype=float32)
    """
    with op_scope(scope, "sigmoid_cross_entropy_loss", logits, multi_class_labels, weights) as name:
        logits = convert_to_tensor(logits)
        labels = casting.cast(multi_class_labels, logits.dtype) * (1 - label_smoothing) + label_smoothing / 2
        return _weighted_mean(sigmoid_cross_entropy_with_logits(labels, logits), weights, name)


def softmax_cross_entropy(
    onehot_labels: TensorLike,
    logits: TensorLike,
    weights: TensorLike = 1.0,
    label_smoothing: float = 0,
    scope: Name = None,
) -> Tensor:
    """The mean loss of some choices among classes. `label_smoothing` shares part of each label among all.

    >>> print(tf.compat.v1.losses.softmax_cross_entropy([[0, 1]], [[0.0, 0.0]]))
    tf.Tensor(0.6931472, shape=(), dtype=float32)
    """
    with op_scope(scope, "softmax_cross_entropy_loss", logits, onehot_labels, weights) as name:
        labels, logits = _paired(onehot_labels, logits)
        classes = casting.cast(reshaping.shape(logits)[-1], logits.dtype)
        labels = casting.cast(labels, logits.dtype) * (1 - label_smoothing) + label_smoothing / classes
        errors = softmax_cross_entropy_with_logits(custom_gradients.stop_gradient(labels), logits)
        return _weighted_mean(errors, weights, name)


def sparse_softmax_cross_entropy(
    labels: TensorLike, logits: TensorLike, weights: TensorLike = 1.0, scope: Name = None
) -> Tensor:
    """The mean loss of some choices among classes, given the number of each right class.

    >>> print(tf.compat.v1.losses.sparse_softmax_cross_entropy([1], [[0.0, 0.0]]))
    tf.Tensor(0.6931472, shape=(), dtype=float32)
    """
    with op_scope(scope, "sparse_softmax_cross_entropy_loss", logits, labels, weights) as name:
        logits = convert_to_tensor(logits)
        labels, weights = (  # Either may be a column.
            reshaping.squeeze(x, -1) if x._dims and len(x._dims) == logits.shape.rank else x
            for x in map(convert_to_tensor, (labels, weights))
        )
        return _weighted_mean(sparse_softmax_cross_entropy_with_logits(labels, logits), weights, name)
