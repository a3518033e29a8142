"""`tf.losses`: losses that end in a mean."""

from tflite_edu.core.context import executing_eagerly
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.exports import export
from tflite_edu.core.graph.graph import GraphKeys, get_default_graph
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.values import dims, dtypes
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.ops.array import measuring, reshaping
from tflite_edu.ops.common.gradient_tools import broadcast_like
from tflite_edu.ops.control import custom_gradients
from tflite_edu.ops.math import arithmetic, casting, division, reductions, statistics
from tflite_edu.ops.nn import losses


@export(v1=["losses.mean_squared_error"])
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
    counted = statistics.count_nonzero(broadcast_like(weights, errors), dtype=errors.dtype)
    loss = division.divide_no_nan(reductions.reduce_sum(errors), counted, name)
    if not executing_eagerly():
        get_default_graph().add_to_collection(GraphKeys.LOSSES, loss)
    return loss


@export(v1=["losses.sigmoid_cross_entropy"], shape=dims.scalar)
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
        return _weighted_mean(losses.sigmoid_cross_entropy_with_logits(labels, logits), weights, name)


@export(v1=["losses.softmax_cross_entropy"], shape=dims.scalar)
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
        labels, logits = losses.paired(onehot_labels, logits)
        classes = casting.cast(measuring.shape(logits)[-1], logits.dtype)
        labels = casting.cast(labels, logits.dtype) * (1 - label_smoothing) + label_smoothing / classes
        errors = losses.softmax_cross_entropy_with_logits(custom_gradients.stop_gradient(labels), logits)
        return _weighted_mean(errors, weights, name)


@export(v1=["losses.sparse_softmax_cross_entropy"], shape=dims.scalar, data=["logits"])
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
        return _weighted_mean(losses.sparse_softmax_cross_entropy_with_logits(labels, logits), weights, name)
