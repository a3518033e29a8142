"""Reducing sparse tensors. Entries that differ only along the reduced axes form a segment."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.errors import renamed
from tflite_edu.core.exports import export
from tflite_edu.core.graph.constant_folding import constant_value
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.library.sparse.parts import as_sparse, chosen_axes, grouped
from tflite_edu.locale import N_
from tflite_edu.ops.array import indexing, measuring, ranges, reshaping, selection
from tflite_edu.ops.math import reductions, segments
from tflite_edu.ops.sparse.positions import in_bounds, indices_of, positions_of
from tflite_edu.ops.sparse.sparse_tensor import SparseTensor


def _kept(sizes: Tensor, flags: Tensor) -> Tensor:
    """`tf.boolean_mask`, but if the flags are known early, then so is the result's rank."""
    known = constant_value(flags)
    return (
        indexing.boolean_mask(sizes, flags) if known is None else indexing.gather(sizes, known.nonzero()[0])
    )


def _reduce(
    combine: Callable[[Tensor, Tensor], Tensor],
    op_type: str,
    sp_input: SparseTensor,
    axis: TensorLike,
    keepdims: bool | None,
    stays_sparse: bool,
    name: Name,
) -> Any:
    x = as_sparse(sp_input)
    op_type += "Sparse" if stays_sparse else ""
    with op_scope(name, op_type, x.values):
        axis = ranges.range(measuring.size(x.dense_shape)) if axis is None else axis
        phrase = "Invalid reduction dimension {}, for input with {} dimensions."
        is_reduced = chosen_axes(axis, x.dense_shape, phrase)
        sizes = selection.where(~is_reduced, x.dense_shape, 1)
        targets = selection.where(~is_reduced, in_bounds(x.indices, x.dense_shape), 0)
        positions, values, groups = grouped(positions_of(targets, sizes), x.values)
        combined = combine(values, groups)
        if op_type != "SparseReduceSum":  # The others have no gradient in TensorFlow, so asking must fail.
            combined = apply(replace(reshaping.IDENTITY, type=op_type, gradient=None), combined)

        shape = _kept(sizes, ~is_reduced | bool(keepdims))
        if stays_sparse:
            return SparseTensor(indices_of(positions, shape), combined, shape)
        flat = segments.unsorted_segment_sum(combined, positions, reductions.reduce_prod(sizes))
        return reshaping.reshape(flat, shape)


@export("sparse.reduce_sum", v1=[])
def reduce_sum(
    sp_input: SparseTensor,
    axis: TensorLike = None,
    keepdims: bool | None = None,
    output_is_sparse: bool = False,
    name: Name = None,
) -> Any:
    """Add up along some axes, or all. Only the dense result has a gradient.

    >>> print(tf.sparse.reduce_sum(tf.sparse.from_dense([[1, 0, 2], [0, 0, 0]]), axis=1))
    tf.Tensor([3 0], shape=(2,), dtype=int32)
    """
    return _reduce(segments.segment_sum, "SparseReduceSum", sp_input, axis, keepdims, output_is_sparse, name)


@export("sparse.reduce_max", v1=[])
def reduce_max(
    sp_input: SparseTensor,
    axis: TensorLike = None,
    keepdims: bool | None = None,
    output_is_sparse: bool = False,
    name: Name = None,
) -> Any:
    """The largest *stored* value along some axes, or 0 where there is none. It has no gradient.

    The zeros that are left out do not count, so it can differ from `tf.reduce_max` of the dense form.

    >>> print(tf.sparse.reduce_max(tf.sparse.from_dense([-5, 0, -3])))
    tf.Tensor(-3, shape=(), dtype=int32)
    """
    return _reduce(segments.segment_max, "SparseReduceMax", sp_input, axis, keepdims, output_is_sparse, name)


@export(v1=["sparse_reduce_sum", "sparse.reduce_sum"])
def reduce_sum_v1(
    sp_input: SparseTensor,
    axis: TensorLike = None,
    keepdims: bool | None = None,
    reduction_axes: TensorLike = None,
    keep_dims: bool | None = None,
) -> Tensor:
    """1.x's `reduce_sum`."""
    axis = renamed(axis=axis, reduction_axes=reduction_axes)
    return reduce_sum(sp_input, axis, renamed(keepdims=keepdims, keep_dims=keep_dims))


@export(
    v1=["sparse_reduce_sum_sparse", "sparse.reduce_sum_sparse"],
    instead=N_("In 2.x, pass output_is_sparse=True to tf.sparse.reduce_sum."),
)
def reduce_sum_sparse(
    sp_input: SparseTensor,
    axis: TensorLike = None,
    keepdims: bool | None = None,
    reduction_axes: TensorLike = None,
    keep_dims: bool | None = None,
) -> SparseTensor:
    """1.x's `reduce_sum` with a sparse result."""
    axis = renamed(axis=axis, reduction_axes=reduction_axes)
    return reduce_sum(sp_input, axis, renamed(keepdims=keepdims, keep_dims=keep_dims), output_is_sparse=True)


@export(v1=["sparse_reduce_max", "sparse.reduce_max"], since="1.6")
def reduce_max_v1(
    sp_input: SparseTensor,
    axis: TensorLike = None,
    keepdims: bool | None = None,
    reduction_axes: TensorLike = None,
    keep_dims: bool | None = None,
) -> Tensor:
    """1.x's `reduce_max`."""
    axis = renamed(axis=axis, reduction_axes=reduction_axes)
    return reduce_max(sp_input, axis, renamed(keepdims=keepdims, keep_dims=keep_dims))


@export(
    v1=["sparse_reduce_max_sparse", "sparse.reduce_max_sparse"],
    since="1.6",
    instead=N_("In 2.x, pass output_is_sparse=True to tf.sparse.reduce_max."),
)
def reduce_max_sparse(
    sp_input: SparseTensor,
    axis: TensorLike = None,
    keepdims: bool | None = None,
    reduction_axes: TensorLike = None,
    keep_dims: bool | None = None,
) -> SparseTensor:
    """1.x's `reduce_max` with a sparse result."""
    axis = renamed(axis=axis, reduction_axes=reduction_axes)
    return reduce_max(sp_input, axis, renamed(keepdims=keepdims, keep_dims=keep_dims), output_is_sparse=True)
