"""The lengths of vectors and matrices."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from tflite_edu.core.autodiff.indexed_slices import stored
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.errors import renamed
from tflite_edu.core.exports import export
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.values import dims
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.locale import tr
from tflite_edu.ops.array import joining, reshaping
from tflite_edu.ops.common import arguments
from tflite_edu.ops.common.shape_rules import reduced_shape
from tflite_edu.ops.linalg import decompositions
from tflite_edu.ops.math import arithmetic, casting, complex_numbers, elementary, reductions


def _squared_length(x: Tensor, axis: TensorLike, keepdims: bool) -> Tensor:
    return reductions.reduce_sum(x * complex_numbers.conj(x), axis, keepdims)


def _matrix_norm(x: Tensor, ord: Any, axes: tuple[int, int]) -> Tensor:
    if ord != 2:  # The largest sum of a column (ord 1) or of a row (ord inf).
        summed, compared = axes if ord == 1 else axes[::-1]
        return reductions.reduce_max(reductions.reduce_sum(arithmetic.abs(x), summed, True), compared, True)
    rank = arguments.known_rank(x, "for a matrix norm")
    chosen = [axis + rank if axis < 0 else axis for axis in axes]  # transpose refuses one out of range.
    order = [axis for axis in range(rank) if axis not in chosen] + chosen
    largest = decompositions.svd(reshaping.transpose(x, order), compute_uv=False)[..., :1, None]
    return reshaping.transpose(largest, np.argsort(order))


def _vector_norm(x: Tensor, ord: float, axis: TensorLike) -> Tensor:
    if ord == math.inf:
        return reductions.reduce_max(arithmetic.abs(x), axis, True)
    if ord == 1:
        return reductions.reduce_sum(arithmetic.abs(x), axis, True)
    return reductions.reduce_sum(arithmetic.abs(x) ** ord, axis, True) ** (1 / ord)


@export("norm", "linalg.norm", v1=[], shape=reduced_shape)
def norm(
    tensor: TensorLike,
    ord: Any = "euclidean",
    axis: TensorLike = None,
    keepdims: bool | None = None,
    name: Name = None,
) -> Tensor:
    """The length of the whole tensor, of the vectors along one axis, or of the matrices along two.

    >>> print(tf.norm([[3.0, 4.0], [6.0, 8.0]], axis=1))
    tf.Tensor([ 5. 10.], shape=(2,), dtype=float32)
    """
    of_matrices = isinstance(axis, tuple | list) and len(axis) == 2
    if not (axis is None or isinstance(axis, int) or (of_matrices and axis[0] != axis[1])):
        raise ValueError(f"'axis' must be None, an integer, or a tuple of 2 unique integers, got {axis}")
    if of_matrices and ord not in ("euclidean", "fro", 1, 2, math.inf):
        raise ValueError(
            f"'ord' must be a supported matrix norm, got {ord}\n" + tr("Use 'fro', 1, 2 or np.inf.")
        )
    if not of_matrices and ord != "euclidean" and not (isinstance(ord, int | float) and ord > 0):
        raise ValueError(
            f"'ord' must be a supported vector norm, got {ord}\n"
            + tr("Use 'euclidean' or a positive number. To count the non-zeros, use tf.math.count_nonzero.")
        )
    with op_scope(name, "norm", tensor) as name:
        x = convert_to_tensor(tensor)
        if ord in ("euclidean", "fro") or (ord == 2 and not of_matrices):
            length = elementary.sqrt(_squared_length(x, axis, True))
        else:
            length = _matrix_norm(x, ord, axis) if of_matrices else _vector_norm(x, ord, axis)
        return length if keepdims else reshaping.squeeze(length, axis, name)


@export(v1=["norm", "linalg.norm"], since="1.6")
def norm_v1(
    tensor: TensorLike,
    ord: Any = "euclidean",
    axis: TensorLike = None,
    keepdims: bool | None = None,
    name: Name = None,
    keep_dims: bool | None = None,
) -> Tensor:
    """1.x's `norm`."""
    return norm(tensor, ord, axis, renamed(keepdims=keepdims, keep_dims=keep_dims), name)


@export("linalg.normalize", since="1.15", shape="The input's shape, and that shape with size 1 along `axis`.")
def normalize(
    tensor: TensorLike, ord: Any = "euclidean", axis: TensorLike = None, name: Name = None
) -> tuple[Tensor, Tensor]:
    r"""Divide by the `norm`, and give that norm too. A vector of zeros becomes NaN.

    >>> print(*tf.linalg.normalize([1.0, 3.0], ord=1), sep="\n")
    tf.Tensor([0.25 0.75], shape=(2,), dtype=float32)
    tf.Tensor([4.], shape=(1,), dtype=float32)
    """
    with op_scope(name, "normalize", tensor):
        x = convert_to_tensor(tensor)
        length = casting.cast(norm(x, ord, axis, keepdims=True), x.dtype)
        return x / length, length


@export(
    "linalg.l2_normalize",
    "math.l2_normalize",
    "nn.l2_normalize",
    since={"linalg.l2_normalize": "1.15"},
    shape=dims.unchanged,
)
def l2_normalize(
    x: TensorLike, axis: TensorLike = None, epsilon: float = 1e-12, name: Name = None, dim: TensorLike = None
) -> Tensor:
    """Scale to length 1 along an axis. `epsilon` keeps a vector of zeros from becoming NaN.

    >>> print(tf.math.l2_normalize([3.0, 4.0]))
    tf.Tensor([0.6 0.8], shape=(2,), dtype=float32)
    """
    axis = renamed(axis=axis, dim=dim)
    with op_scope(name, "l2_normalize", x) as name:
        x = convert_to_tensor(x, name="x")
        scale = elementary.rsqrt(
            arithmetic.maximum(complex_numbers.real(_squared_length(x, axis, True)), epsilon)
        )
        return arithmetic.multiply(x, casting.cast(scale, x.dtype), name)


@export(
    "linalg.global_norm",
    v1=["global_norm", "linalg.global_norm"],
    since={"linalg.global_norm": "1.15"},
    shape=dims.scalar,
)
def global_norm(t_list: Sequence[TensorLike], name: Name = None) -> Tensor:
    """The length of several tensors taken as one long vector. Any None among them is left out.

    >>> print(tf.linalg.global_norm([[3.0], [[4.0]], None]))
    tf.Tensor(5.0, shape=(), dtype=float32)
    """
    if not isinstance(t_list, list | tuple):
        raise TypeError(f"`t_list` should be a sequence of tensors. Received {type(t_list)}.")
    with op_scope(name, "global_norm", *t_list) as name:
        squares = [
            _squared_length(convert_to_tensor(stored(t)), None, False) for t in t_list if t is not None
        ]
        return elementary.sqrt(reductions.reduce_sum(joining.stack(squares)), name)
