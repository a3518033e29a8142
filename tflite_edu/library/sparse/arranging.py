"""Moving the entries of sparse tensors about. Only the indices need any arithmetic."""

from collections.abc import Sequence
from typing import Any

from tflite_edu.core.context import executing_eagerly
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.errors import InvalidArgumentError, renamed
from tflite_edu.core.exports import export
from tflite_edu.core.graph.constant_folding import constant_value
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.values import dims, dtypes
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.library.sparse.parts import as_sparse, chosen_axes, picked
from tflite_edu.locale import tr
from tflite_edu.ops.array import creation, indexing, joining, measuring, ranges, selection, sorting
from tflite_edu.ops.control.custom_gradients import stop_gradient
from tflite_edu.ops.math import arithmetic, casting, logic, reductions, scans, segments
from tflite_edu.ops.sparse.positions import checked, in_bounds, indices_of, positions_of
from tflite_edu.ops.sparse.sparse_tensor import SparseTensor


@export("sparse.reorder", v1=["sparse_reorder", "sparse.reorder"])
def reorder(sp_input: SparseTensor, name: Name = None) -> SparseTensor:
    """Put the entries in row-major order, which `tf.sparse.to_dense` needs.

    >>> print(tf.sparse.reorder(tf.SparseTensor([[1, 0], [0, 1]], [7, 5], [2, 2])).values)
    tf.Tensor([5 7], shape=(2,), dtype=int32)
    """
    x = as_sparse(sp_input)
    with op_scope(name, "SparseReorder", x.values):
        return picked(x, sorting.argsort(positions_of(x.indices, x.dense_shape)))


@export("sparse.transpose", v1=["sparse_transpose", "sparse.transpose"])
def transpose(sp_input: SparseTensor, perm: TensorLike = None, name: Name = None) -> SparseTensor:
    """Put the axes in the order `perm`, or reverse them.

    >>> print(tf.sparse.transpose(tf.sparse.from_dense([[0, 0, 5]])).indices)
    tf.Tensor([[2 0]], shape=(1, 2), dtype=int64)
    """
    x = as_sparse(sp_input)
    with op_scope(name, "SparseTranspose", x.values):
        if perm is None:
            perm = ranges.range(measuring.size(x.dense_shape) - 1, -1, -1)
        indices = indexing.gather(x.indices, perm, axis=1)
        return reorder(SparseTensor(indices, x.values, indexing.gather(x.dense_shape, perm)))


def _check_known_sizes(x: SparseTensor, shape: Tensor) -> None:
    count, known = dims.count(x.shape._dims), constant_value(shape)
    if count is None or known is None or known.ndim != 1 or (known < -1).any():
        return
    given, open_sizes = int(known[known >= 0].prod()), int((known == -1).sum())
    if open_sizes > 1:
        raise ValueError(
            f"At most one dimension can be inferred (-1). Found: {known}\n" + tr("Give the other sizes.")
        )
    if (given and count % given) if open_sizes else given != count:
        raise ValueError(
            f"Cannot reshape a tensor with {count} elements to shape {known.tolist()}.\n"
            + tr("The zeros count too: its shape is {}.", x.shape)
        )


@export("sparse.reshape", v1=["sparse_reshape", "sparse.reshape"])
def reshape(sp_input: SparseTensor, shape: TensorLike, name: Name = None) -> SparseTensor:
    """What `tf.reshape` does to the dense form. One size may be -1.

    >>> print(tf.sparse.reshape(tf.sparse.from_dense([0, 0, 0, 5]), [2, -1]).indices)
    tf.Tensor([[1 1]], shape=(1, 2), dtype=int64)
    """
    x = as_sparse(sp_input)
    with op_scope(name, "SparseReshape", x.values):
        asked = casting.cast(shape, dtypes.int64)
        if not executing_eagerly():
            _check_known_sizes(x, asked)
        count, is_open = reductions.reduce_prod(x.dense_shape), logic.equal(asked, -1)
        given = reductions.reduce_prod(arithmetic.abs(asked))
        sizes = selection.where(is_open, count // arithmetic.maximum(given, 1), asked)
        open_sizes = reductions.reduce_sum(casting.cast(is_open, dtypes.int64))
        fits = logic.equal(reductions.reduce_prod(sizes), count) & logic.equal(measuring.rank(asked), 1)
        sizes = checked(
            sizes,
            fits & (sizes >= 0) & (open_sizes <= arithmetic.minimum(given, 1)),
            "Input to reshape is a SparseTensor with {} dense values, but the requested shape is [{}]",
            tr("The sizes must multiply to that number. One of them may be -1, if no other is 0."),
            count,
            asked,
        )
        return SparseTensor(indices_of(positions_of(x.indices, x.dense_shape), sizes), x.values, sizes)


def _joined_static_shape(parts: Sequence[SparseTensor], axis: int, expand: bool) -> dims.Dims:
    shapes: list[Any] = [x.shape._dims for x in parts]
    if None in shapes or not -len(shapes[0]) <= axis < len(shapes[0]):
        return None
    columns = list(zip(*shapes))
    sizes = [(None if None in column else max(column)) if expand else column[0] for column in columns]
    sizes[axis] = dims.total(columns[axis])
    return tuple(sizes)


@export("sparse.concat", v1=[])
def concat(
    axis: int, sp_inputs: Sequence[SparseTensor], expand_nonconcat_dims: bool = False, name: Name = None
) -> SparseTensor:
    """Join sparse tensors along an axis. As in TensorFlow, no gradient passes back through it.

    Their other sizes must be equal, unless `expand_nonconcat_dims` lets each grow to the largest.

    >>> parts = [tf.sparse.from_dense([0, 5]), tf.sparse.from_dense([7, 0])]
    >>> print(tf.sparse.to_dense(tf.sparse.concat(0, parts)))
    tf.Tensor([0 5 7 0], shape=(4,), dtype=int32)
    """
    if not isinstance(sp_inputs, list | tuple):
        raise TypeError(
            "Inputs must be a list or tuple.\n" + tr("The axis comes first: tf.sparse.concat(0, [a, b]).")
        )
    parts = [as_sparse(each) for each in sp_inputs]
    if not parts:
        raise InvalidArgumentError(
            None, None, "SparseConcat needs at least one input.\n" + tr("The list is empty.")
        )
    if len(parts) == 1:
        return parts[0]
    with op_scope(name, "SparseConcat", *(x.values for x in parts)):
        shapes = joining.stack([x.dense_shape for x in parts])
        phrase = "Concat dimension must be in range: got {} for rank {}"
        is_axis = chosen_axes(axis, parts[0].dense_shape, phrase)
        if not expand_nonconcat_dims:
            why = tr("Only the sizes along `axis` may differ. Or pass expand_nonconcat_dims=True.")
            fits = is_axis | logic.equal(shapes, shapes[0])
            shapes = checked(shapes, fits, "Input shapes must match: got {}", why, shapes)
        starts = selection.where(is_axis, scans.cumsum(shapes, exclusive=True), 0)
        joined = SparseTensor(
            joining.concat([x.indices + starts[i] for i, x in enumerate(parts)], 0),
            stop_gradient(joining.concat([x.values for x in parts], 0)),
            selection.where(is_axis, reductions.reduce_sum(shapes, 0), reductions.reduce_max(shapes, 0)),
        )
        joined.set_shape(_joined_static_shape(parts, axis, expand_nonconcat_dims))
        return reorder(joined)


@export(v1=["sparse_concat", "sparse.concat"])
def concat_v1(
    axis: int,
    sp_inputs: Sequence[SparseTensor],
    name: Name = None,
    expand_nonconcat_dim: bool = False,
    concat_dim: int | None = None,
    expand_nonconcat_dims: bool | None = None,
) -> SparseTensor:
    """1.x's `concat`."""
    expand = expand_nonconcat_dim if expand_nonconcat_dims is None else expand_nonconcat_dims
    return concat(renamed(axis=axis, concat_dim=concat_dim), sp_inputs, expand, name)


@export("sparse.retain", v1=["sparse_retain", "sparse.retain"])
def retain(sp_input: SparseTensor, to_retain: TensorLike) -> SparseTensor:
    """Keep the entries for which `to_retain` is true. It has one flag for each of the `values`.

    >>> x = tf.sparse.from_dense([4, 0, -2, 6])
    >>> print(tf.sparse.to_dense(tf.sparse.retain(x, x.values > 0)))
    tf.Tensor([4 0 0 6], shape=(4,), dtype=int32)
    """
    x = as_sparse(sp_input)
    with op_scope(None, "SparseRetain", x.values):
        flags = convert_to_tensor(to_retain)
        if not flags.shape.with_rank(1).is_compatible_with(x.values.shape):
            raise ValueError(
                f"Shapes {x.values.shape} and {flags.shape} are not compatible\n"
                + tr("`to_retain` needs a flag for each value that is stored, not for each element.")
            )
        return picked(x, selection.where(flags)[:, 0])


@export("sparse.slice", v1=["sparse_slice", "sparse.slice"], since="1.6")
def slice(sp_input: SparseTensor, start: TensorLike, size: TensorLike, name: Name = None) -> SparseTensor:
    """The block of this `size` that begins at `start`. It is cut short where the tensor ends.

    >>> print(tf.sparse.to_dense(tf.sparse.slice(tf.sparse.from_dense([4, 0, 5, 6]), [1], [2])))
    tf.Tensor([0 5], shape=(2,), dtype=int32)
    """
    x = as_sparse(sp_input)
    with op_scope(name, "SparseSlice", x.values):
        start, size = convert_to_tensor(start, dtypes.int64), convert_to_tensor(size, dtypes.int64)
        rank = measuring.size(x.dense_shape)
        start = checked(
            start,
            logic.equal([measuring.size(start), measuring.size(size)], rank)
            & reductions.reduce_all(size >= 0),
            "Expected start and size to be vectors of length {}, and a non-negative size: got [{}] and [{}]",
            tr("Each needs a number for every axis. Unlike in tf.slice, a size cannot be -1."),
            rank,
            start,
            size,
        )
        moved = x.indices - start
        sizes = arithmetic.maximum(arithmetic.minimum(size, x.dense_shape - start), 0)
        inside = reductions.reduce_all((moved >= 0) & (moved < size), 1)
        return retain(SparseTensor(moved, x.values, sizes), inside)


@export("sparse.fill_empty_rows", v1=["sparse_fill_empty_rows", "sparse.fill_empty_rows"])
def fill_empty_rows(
    sp_input: SparseTensor, default_value: TensorLike, name: Name = None
) -> tuple[SparseTensor, Tensor]:
    """Put `default_value` in the first column of each row that has no entry; and say which rows those were.

    >>> filled, was_empty = tf.sparse.fill_empty_rows(tf.sparse.from_dense([[0, 5], [0, 0]]), -1)
    >>> print(tf.sparse.to_dense(filled).numpy().tolist(), was_empty.numpy().tolist())
    [[0, 5], [-1, 0]] [False, True]
    """
    x = as_sparse(sp_input)
    with op_scope(name, "SparseFillEmptyRows", x.values):
        default = convert_to_tensor(default_value, x.dtype)
        rows = in_bounds(x.indices[:, :1], x.dense_shape[:1])[:, 0]
        is_empty = logic.equal(
            segments.unsorted_segment_sum(creation.ones_like(rows), rows, x.dense_shape[0]), 0
        )
        empty_rows = selection.where(is_empty)
        first_axis_only = ranges.one_hot(0, measuring.size(x.dense_shape), dtype=dtypes.int64)
        indices = joining.concat([x.indices, empty_rows * first_axis_only], 0)
        values = joining.concat([x.values, creation.fill(measuring.shape(empty_rows)[:1], default)], 0)
        return picked(SparseTensor(indices, values, x.dense_shape), sorting.argsort(indices[:, 0])), is_empty
