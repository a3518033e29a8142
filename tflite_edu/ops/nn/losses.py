"""Measures of how wrong a prediction is."""

from typing import Any

from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.dispatch.overloads import overloadable
from tflite_edu.core.errors import Refusal, renamed
from tflite_edu.core.exports import export
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.primitives.op import DATA, INDEX, Op
from tflite_edu.core.values import dims, dtypes
from tflite_edu.core.values.dims import Dims
from tflite_edu.core.values.dtypes import FLOATS
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.locale import tr
from tflite_edu.ops.array import measuring, ranges, reshaping, selection
from tflite_edu.ops.common import arguments
from tflite_edu.ops.common.choosing import first_true
from tflite_edu.ops.common.gradient_tools import reshape_like, sum_like
from tflite_edu.ops.common.reducing import reduced
from tflite_edu.ops.control import custom_gradients
from tflite_edu.ops.math import arithmetic, casting, elementary, logic, reductions, statistics
from tflite_edu.ops.nn import activations

L2_LOSS = Op(
    "L2Loss",
    lambda xp, t: (t * t).sum() / 2,
    {"t": DATA},
    FLOATS,
    dims.scalar,
    gradient=[lambda g, y, t: g * t],
)


@export("nn.l2_loss")
def l2_loss(t: TensorLike, name: Name = None) -> Tensor:
    """Half the sum of the squares.

    >>> print(tf.nn.l2_loss([3.0, 4.0]))
    tf.Tensor(12.5, shape=(), dtype=float32)
    """
    return apply(L2_LOSS, t, name=name)


def paired(labels: TensorLike, logits: TensorLike) -> tuple[Tensor, Tensor]:
    if labels is None or logits is None:
        raise ValueError(
            "Both labels and logits must be provided.\n" + tr("Name them: labels=..., logits=...")
        )
    logits = convert_to_tensor(logits, name="logits")
    labels = convert_to_tensor(labels, name="labels")
    if not labels.shape.is_compatible_with(logits.shape):
        raise ValueError(
            f"`logits` and `labels` must have the same shape, received ({logits.shape} vs "
            f"{labels.shape}).\n"
            + tr("They are not broadcast. Reshape the labels, perhaps with labels[:, tf.newaxis].")
        )
    return labels, logits


def _require_names(function: str, positional: object) -> None:
    if positional is not None:
        raise ValueError(
            f"Only call `{function}` with named arguments (labels=..., logits=..., ...)\n"
            + tr("Their order was swapped in 1.0, so a call by position is refused rather than misread.")
        )


@export(
    "nn.sigmoid_cross_entropy_with_logits",
    v1=[],
    shape="The labels and the logits have one shape, and so has the result.",
)
@overloadable
def sigmoid_cross_entropy_with_logits(
    labels: TensorLike = None, logits: TensorLike = None, name: Name = None
) -> Tensor:
    """The loss of each yes-or-no prediction. Give it the raw scores, not their sigmoid.

    >>> print(tf.nn.sigmoid_cross_entropy_with_logits(labels=[1.0, 0.0], logits=[0.0, 10.0]))
    tf.Tensor([ 0.6931472 10.000046 ], shape=(2,), dtype=float32)
    """
    with op_scope(name, "logistic_loss", logits, labels) as name:
        labels, logits = paired(labels, logits)
        # It is softplus(x) - x * label, arranged so that a small loss is not lost beside a large x.
        positive = logits >= 0
        remainder = elementary.log1p(elementary.exp(selection.where(positive, -logits, logits)))
        return arithmetic.add(selection.where(positive, logits, 0) - logits * labels, remainder, name)


@export(v1=["nn.sigmoid_cross_entropy_with_logits"])
def sigmoid_cross_entropy_with_logits_v1(
    _sentinel: object = None, labels: TensorLike = None, logits: TensorLike = None, name: Name = None
) -> Tensor:
    """1.x's `sigmoid_cross_entropy_with_logits`, whose arguments must be named."""
    _require_names("sigmoid_cross_entropy_with_logits", _sentinel)
    return sigmoid_cross_entropy_with_logits(labels, logits, name)


@export(
    "nn.weighted_cross_entropy_with_logits",
    v1=[],
    shape="The labels and the logits have one shape, and so has the result.",
)
def weighted_cross_entropy_with_logits(
    labels: TensorLike, logits: TensorLike, pos_weight: TensorLike, name: Name = None
) -> Tensor:
    """The sigmoid cross-entropy, with the loss of positive examples scaled by `pos_weight`.

    >>> print(tf.nn.weighted_cross_entropy_with_logits([1.0, 0.0], [0.0, 0.0], pos_weight=2.0))
    tf.Tensor([1.3862944 0.6931472], shape=(2,), dtype=float32)
    """
    with op_scope(name, "logistic_loss", logits, labels) as name:
        labels, logits = paired(labels, logits)
        weight = 1 + (pos_weight - 1) * labels
        return arithmetic.add((1 - labels) * logits, weight * activations.softplus(-logits), name)


@export(v1=["nn.weighted_cross_entropy_with_logits"])
def weighted_cross_entropy_with_logits_v1(
    labels: TensorLike = None,
    logits: TensorLike = None,
    pos_weight: TensorLike = None,
    name: Name = None,
    targets: TensorLike = None,
) -> Tensor:
    """1.x's `weighted_cross_entropy_with_logits`."""
    labels = renamed(labels=labels, targets=targets)
    return weighted_cross_entropy_with_logits(labels, logits, pos_weight, name)


def _softmax_loss_shape(logits: Dims, labels: Dims, axis: int) -> Dims:
    """The labels and the logits broadcast together, and the axis of the classes vanishes."""
    if (shape := dims.at_least_rank(dims.broadcast(logits, labels), 1, "logits")) is None:
        return None
    if logits and len(logits) == len(shape) > 2:  # As in TensorFlow, the logits fill unknown sizes.
        shape = tuple(own if size is None else size for size, own in zip(shape, logits))
    axis = dims.axis_of(axis, len(shape))
    return shape[:axis] + shape[axis + 1 :]


def _softmax_loss(xp: ArrayModule, logits: Array, labels: Array, axis: int) -> Array:
    return reduced("sum", xp, -labels * activations.LOG_SOFTMAX.kernel(xp, logits, axis), [axis])


def _softmax_loss_gradient(g: Tensor, y: Tensor, logits: Tensor, labels: Tensor, axis: int) -> list[Tensor]:
    g = reshaping.expand_dims(g, axis)
    # Like TensorFlow's, this takes each row of labels to add up to 1.
    to_logits = g * (activations.softmax(logits, axis) - labels)
    return [sum_like(to_logits, logits), sum_like(-g * activations.log_softmax(logits, axis), labels)]


SOFTMAX_LOSS = Op(
    "SoftmaxCrossEntropyWithLogits",
    _softmax_loss,
    {"features": DATA, "labels": DATA},
    FLOATS,
    _softmax_loss_shape,
    gradient=_softmax_loss_gradient,
)


@export("nn.softmax_cross_entropy_with_logits", v1=[])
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
        return apply(SOFTMAX_LOSS, logits, labels, name=name, axis=arguments.as_int(axis))


@export(v1=["nn.softmax_cross_entropy_with_logits"])
def softmax_cross_entropy_with_logits_v1(
    _sentinel: object = None,
    labels: TensorLike = None,
    logits: TensorLike = None,
    dim: int = -1,
    name: Name = None,
    axis: int | None = None,
) -> Tensor:
    """1.x's `softmax_cross_entropy_with_logits`, which passes no gradient to the labels."""
    _require_names("softmax_cross_entropy_with_logits", _sentinel)
    labels = custom_gradients.stop_gradient(labels)
    return softmax_cross_entropy_with_logits(labels, logits, dim if axis is None else axis, name)


@export(v1=["nn.softmax_cross_entropy_with_logits_v2"], since="1.6")
def softmax_cross_entropy_with_logits_v2(
    labels: TensorLike, logits: TensorLike, axis: int | None = None, name: Name = None, dim: int | None = None
) -> Tensor:
    """1.x's name for today's `softmax_cross_entropy_with_logits`."""
    axis = renamed(axis=axis, dim=dim)
    return softmax_cross_entropy_with_logits(labels, logits, -1 if axis is None else axis, name)


def _picked_shape(scores: Dims, classes: Dims) -> Dims:
    """One result for each label. The scores have the labels' shape, and a last axis for the classes."""
    why = tr(
        "The scores are {} and the labels {}. Give one label a row.", dims.show(scores), dims.show(classes)
    )
    return dims.merge(
        scores and scores[:-1], classes, why, "logits and labels must have the same first dimension"
    )


def _score_of_class(xp: ArrayModule, scores: Array, classes: Array) -> Array:
    count = scores.shape[-1]
    if (place := first_true(xp, (classes < 0) | (classes >= count))) is not None:
        raise Refusal(
            f"Received a label value of {int(classes[place])} which is outside the valid range of "
            f"[0, {count}).",
            tr("Classes count from 0, and the last axis of the logits needs a score for each."),
        )
    return xp.take_along_axis(scores, classes[..., None], -1)[..., 0]


def _score_gradient(g: Tensor, y: Tensor, scores: Tensor, classes: Tensor) -> Tensor:
    return g[..., None] * ranges.one_hot(classes, measuring.shape(scores)[-1], dtype=g.dtype)


SCORE_OF_CLASS = Op(
    "ScoreOfClass",
    _score_of_class,
    {"features": DATA, "labels": INDEX},
    FLOATS,
    _picked_shape,
    gradient=[_score_gradient],
)


@export(
    "nn.sparse_softmax_cross_entropy_with_logits",
    v1=[],
    shape="The shape of the logits, without the axis of the classes.",
    data=["logits"],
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
                "`labels.shape` must equal `logits.shape` except for the last dimension. Received: "
                f"labels.shape={labels.shape} and logits.shape={logits.shape}\n"
                + tr("For one-hot labels, use softmax_cross_entropy_with_logits.")
            )
        return arithmetic.negative(apply(SCORE_OF_CLASS, activations.log_softmax(logits), labels), name)


@export(v1=["nn.sparse_softmax_cross_entropy_with_logits"])
def sparse_softmax_cross_entropy_with_logits_v1(
    _sentinel: object = None, labels: TensorLike = None, logits: TensorLike = None, name: Name = None
) -> Tensor:
    """1.x's `sparse_softmax_cross_entropy_with_logits`, whose arguments must be named."""
    _require_names("sparse_softmax_cross_entropy_with_logits", _sentinel)
    return sparse_softmax_cross_entropy_with_logits(labels, logits, name)


@export("math.in_top_k", "nn.in_top_k", v1=[], shape="(n,) targets and (n, classes) predictions give (n,).")
def in_top_k(targets: TensorLike, predictions: TensorLike, k: TensorLike, name: Name = None) -> Tensor:
    """Whether each row's true class is among its `k` highest scores. Ties count in its favour.

    >>> print(tf.nn.in_top_k([0, 0], [[0.1, 0.9], [0.8, 0.2]], k=1))
    tf.Tensor([False  True], shape=(2,), dtype=bool)
    """
    with op_scope(name, "in_top_k", predictions, targets) as name:
        scores, targets = convert_to_tensor(predictions, dtypes.float32), convert_to_tensor(targets)
        exists = (targets >= 0) & (targets < measuring.shape(scores, targets.dtype)[1])
        own = apply(SCORE_OF_CLASS, scores, targets * casting.cast(exists, targets.dtype))
        ahead = statistics.count_nonzero(scores > own[:, None], 1)
        is_valid = exists & reductions.reduce_all(logic.is_finite(scores), 1)
        return logic.logical_and(ahead < casting.cast(k, dtypes.int64), is_valid, name)


@export(v1=["math.in_top_k", "nn.in_top_k"])
def in_top_k_v1(predictions: TensorLike, targets: TensorLike, k: Any, name: Name = None) -> Tensor:
    """1.x's `in_top_k`, which takes the predictions first."""
    return in_top_k(targets, predictions, k, name)
