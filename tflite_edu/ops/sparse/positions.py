"""From a sparse tensor's indices to places in row-major order, and back, with no dense tensor on the way."""

from tflite_edu.core.graph.scopes import control_dependencies
from tflite_edu.core.values import dtypes
from tflite_edu.core.values.tensor import Tensor, TensorLike
from tflite_edu.locale import tr
from tflite_edu.ops.array import creation, indexing, joining, measuring, reshaping
from tflite_edu.ops.control.assertions import require
from tflite_edu.ops.math import arithmetic, logic, reductions, scans


def checked(x: Tensor, condition: Tensor, phrase: str, why: str, *shown: TensorLike) -> Tensor:
    """`x`, which in a graph cannot be computed unless all of `condition` is true."""
    with control_dependencies([require(reductions.reduce_all(condition), phrase, why, *shown)]):
        return reshaping.identity(x)


def in_bounds(indices: Tensor, shape: Tensor) -> Tensor:
    """`indices`, checked against the shape."""
    why = tr("Each number of an index must be at least 0, and less than the size of its axis.")
    fits = (indices >= 0) & (indices < shape)
    return checked(indices, fits, "Sparse index is out of bounds: need 0 <= index < [{}]", why, shape)


def _strides(shape: Tensor) -> Tensor:
    return scans.cumprod(arithmetic.maximum(shape, 1), exclusive=True, reverse=True)


def positions_of(indices: Tensor, shape: Tensor) -> Tensor:
    """Where each index would be if the tensor were flattened."""
    return reductions.reduce_sum(indices * _strides(shape), 1)


def indices_of(positions: Tensor, shape: Tensor) -> Tensor:
    """Undo `positions_of`."""
    return positions[:, None] // _strides(shape) % arithmetic.maximum(shape, 1)


def take(x: Tensor, rows: Tensor) -> Tensor:
    """`tf.gather`, but the gradient is a plain tensor, as it is for TensorFlow's sparse ops."""
    return indexing.gather(reshaping.reshape(x, measuring.shape(x)), rows)


def broadcast_to_indices(dense: Tensor, indices: Tensor, shape: Tensor) -> Tensor:
    """The elements that `dense` would have at `indices` if it were broadcast to `shape`."""
    own = measuring.shape(dense, dtypes.int64)
    rank = measuring.size(shape)
    padded = joining.concat([creation.ones_like(shape), own], 0)
    sizes = reshaping.reshape(padded[measuring.size(own) :], measuring.shape(shape))
    sizes = checked(
        sizes,
        (measuring.size(own) <= rank)
        & reductions.reduce_all(logic.equal(sizes, 1) | logic.equal(sizes, shape)),
        "SparseDenseBinaryOpShared broadcasts dense to sparse only; got incompatible shapes: [{}] vs. [{}]",
        tr("Lined up from the right, each size of the dense tensor must be 1 or the sparse tensor's."),
        shape,
        own,
    )
    places = positions_of(arithmetic.minimum(in_bounds(indices, shape), sizes - 1), sizes)
    return indexing.gather(reshaping.reshape(dense, [-1]), places)
