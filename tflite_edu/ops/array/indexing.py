"""Reading and writing at places that a tensor of indices or a mask gives."""

import math
from typing import Any

import numpy as np

from tflite_edu.core.autodiff.indexed_slices import IndexedSlices
from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.dispatch.overloads import overloadable
from tflite_edu.core.errors import Refusal, unsupported
from tflite_edu.core.exports import export
from tflite_edu.core.graph.constant_folding import constant_value
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.primitives.op import DATA, INDEX, INT, INTS, WIDE_INDEX, Op, Role
from tflite_edu.core.values import dims
from tflite_edu.core.values.dims import Dims, Known, Size
from tflite_edu.core.values.dtypes import BOOL, INDICES, REALS, int32
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.locale import tr
from tflite_edu.ops.array import creation, joining, measuring, reshaping
from tflite_edu.ops.common import arguments
from tflite_edu.ops.common.choosing import first_true
from tflite_edu.ops.common.gradient_tools import positions, send_back, traced_back
from tflite_edu.ops.common.grouping import combine_rows
from tflite_edu.ops.math import casting


def _shared_batch(params: Known, indices: Known, batch_dims: int) -> Known:
    why = tr(
        "`params` is {} and `indices` is {}; their first {} sizes must be the same.",
        params,
        indices,
        batch_dims,
    )
    if not 0 <= batch_dims <= min(len(indices), len(params)):
        raise Refusal(f"batch_dims ({batch_dims}) is out of range", why)
    dims.merge(params[:batch_dims], indices[:batch_dims], why)
    return params[:batch_dims]


def _gather_shape(params: Dims, indices: Dims, axis: Size, batch_dims: int) -> Dims:
    """The shape of `params`, with the shape of `indices` in place of `axis`."""
    dims.at_least_rank(params, 1, "params", "params must be at least 1 dimensional")
    if params is None or indices is None:
        return None
    batch = _shared_batch(params, indices, batch_dims)
    if axis is None:
        return dims.unknown(len(params) + len(indices) - 1 - batch_dims)
    axis = dims.axis_of(axis, len(params))
    if axis < batch_dims:
        raise Refusal(
            f"batch_dims ({batch_dims}) must be at most axis ({axis}).", tr("Batch axes come first.")
        )
    return batch + params[batch_dims:axis] + indices[batch_dims:] + params[axis + 1 :]


def _gather(xp: ArrayModule, params: Array, indices: Array, axis: int, batch_dims: int) -> Array:
    shape = _gather_shape(params.shape, indices.shape, axis, batch_dims)
    if not dims.count(shape):
        return xp.empty(shape, params.dtype)
    axis %= params.ndim
    size = params.shape[axis]
    # NumPy would count a negative index from the end, and CuPy would wrap any index round.
    if (place := first_true(xp, (indices < 0) | (indices >= size))) is not None:
        raise Refusal(
            f"indices{dims.show(place) if place else ''} = {int(indices[place])} is not in [0, {size})",
            tr("The axis has size {}. Unlike the index [-1], gathering does not count from the end.", size),
        )
    if not batch_dims:
        return xp.take(params, indices.reshape(-1).astype(np.intp), axis).reshape(shape)
    batches = math.prod(params.shape[:batch_dims])
    blocks = params.reshape(batches, math.prod(params.shape[batch_dims:axis]), size, -1)
    return xp.take_along_axis(blocks, indices.reshape(batches, 1, -1, 1), 2).reshape(shape)


def _as_slices(g: Tensor, params: Tensor, indices: Tensor) -> IndexedSlices:
    """The gradient of picking whole rows."""
    shape, rows = measuring.shape(params), reshaping.reshape(indices, [-1])
    values = reshaping.reshape(g, joining.concat([measuring.shape(rows), shape[1:]], 0))
    if params._dims is not None:
        values.set_shape([None, *params._dims[1:]])
    slices = IndexedSlices(values, rows if rows.dtype in INDICES else casting.cast(rows, int32), shape)
    slices._declared = params._dims
    return slices


def _gather_gradient(
    g: Tensor, y: Tensor, params: Tensor, indices: Tensor, axis: Any, batch_dims: int
) -> Any:
    if not batch_dims and (constant_value(axis) if isinstance(axis, Tensor) else axis) == 0:
        return _as_slices(g, params, indices)
    return send_back(g, apply(GATHER, positions(params), indices, axis, batch_dims=batch_dims), params)


GATHER: Op = Op(
    "GatherV2",
    _gather,
    {"params": DATA, "indices": WIDE_INDEX, "axis": INT},
    shape=_gather_shape,
    gradient=[_gather_gradient],
    moves_only=True,
)


@export("gather", v1=[])
@overloadable
def gather(
    params: TensorLike,
    indices: TensorLike,
    validate_indices: object = None,
    axis: TensorLike = None,
    batch_dims: int = 0,
    name: Name = None,
) -> Tensor:
    """Pick slices along an axis. Indices are always validated, whatever `validate_indices` says.

    >>> print(tf.gather([10, 20, 30], [2, 0, 0]))
    tf.Tensor([30 10 10], shape=(3,), dtype=int32)
    """
    batch_dims = arguments.as_int(batch_dims, "batch_dims")
    axis = batch_dims if axis is None else axis  # As in TensorFlow, -1 then means the last axis of `params`.
    if batch_dims < 0:
        batch_dims += arguments.known_rank(convert_to_tensor(indices), "for a negative batch_dims")
    return apply(GATHER, params, indices, axis, name=name, batch_dims=batch_dims)


@export(v1=["gather"])
def gather_v1(
    params: TensorLike,
    indices: TensorLike,
    validate_indices: TensorLike = None,
    name: Name = None,
    axis: TensorLike = None,
    batch_dims: int = 0,
) -> Tensor:
    """1.x's `gather`."""
    return gather(params, indices, validate_indices, axis, batch_dims, name)


def _addressed_shape(target: Dims, indices: Dims, batch_dims: int = 0) -> Dims:
    """The shape of `indices` without its last axis, then those of the tensor that an address leaves open."""
    dims.at_least_rank(indices, batch_dims + 1, "indices", "indices must be at least a vector")
    if target is None or indices is None or (depth := indices[-1]) is None:
        return None
    if batch_dims + depth > len(target):
        raise Refusal(
            f"index innermost dimension length must be <= params rank; saw: {depth} vs. {len(target)}",
            tr(
                "Each row of `indices` is one address. These have {} numbers, and the shape is {}.",
                depth,
                target,
            ),
        )
    return _shared_batch(target, indices, batch_dims) + indices[batch_dims:-1] + target[batch_dims + depth :]


def row_numbers(
    xp: ArrayModule, indices: Array, shape: tuple[int, ...], batch_dims: int = 0
) -> tuple[Array, int]:
    """Turn addresses into row numbers in a table with a row for every address; and count those rows."""
    depth = batch_dims + indices.shape[-1]
    batches = shape[:batch_dims] + (1,) * (indices.ndim - 1 - batch_dims)
    rows = xp.broadcast_to(xp.arange(math.prod(batches), dtype=np.int64).reshape(batches), indices.shape[:-1])
    for column, size in enumerate(shape[batch_dims:depth]):
        part = indices[..., column]
        if (place := first_true(xp, (part < 0) | (part >= size))) is not None:
            raise Refusal(
                f"indices{list(place)} = {indices[place].tolist()} does not index into shape {list(shape)}",
                tr("Each number of an address must be at least 0, and less than the size of its axis."),
            )
        rows = rows * size + part
    return rows.reshape(-1), math.prod(shape[:depth])


def check_policy(function: str, bad_indices_policy: str) -> None:
    """Here an address that is out of range is always an error."""
    unsupported(function, bad_indices_policy=bad_indices_policy not in ("", "DEFAULT", "ERROR"))


def _gather_nd(xp: ArrayModule, params: Array, indices: Array, batch_dims: int) -> Array:
    rows, count = row_numbers(xp, indices, params.shape, batch_dims)
    table = params.reshape(count, *params.shape[batch_dims + indices.shape[-1] :])
    return xp.take(table, xp.asarray(rows, np.intp), 0).reshape(
        _addressed_shape(params.shape, indices.shape, batch_dims)
    )


def _gather_nd_gradient(g: Tensor, y: Tensor, params: Tensor, indices: Tensor, batch_dims: int) -> Any:
    if not batch_dims and indices.shape.rank == 2 and indices.shape[1] == 1:
        return _as_slices(g, params, indices)
    return send_back(g, gather_nd(positions(params), indices, batch_dims), params)


GATHER_ND = Op(
    "GatherNd",
    _gather_nd,
    {"params": DATA, "indices": WIDE_INDEX},
    shape=_addressed_shape,
    gradient=[_gather_nd_gradient],
    moves_only=True,
)


@export("gather_nd", v1=[])
@overloadable
def gather_nd(
    params: TensorLike,
    indices: TensorLike,
    batch_dims: int = 0,
    name: Name = None,
    bad_indices_policy: str = "",
) -> Tensor:
    """Pick by address: each row of `indices` gives a place along the first few axes.

    >>> print(tf.gather_nd([[1, 2], [3, 4]], [[0, 1], [1, 0]]))
    tf.Tensor([2 3], shape=(2,), dtype=int32)
    """
    check_policy("tf.gather_nd", bad_indices_policy)
    return apply(GATHER_ND, params, indices, name=name, batch_dims=arguments.as_int(batch_dims, "batch_dims"))


@export(v1=["gather_nd"])
def gather_nd_v1(params: TensorLike, indices: TensorLike, name: Name = None, batch_dims: int = 0) -> Tensor:
    """1.x's `gather_nd`."""
    return gather_nd(params, indices, batch_dims, name)


def _updated_shape(target: Dims, indices: Dims, updates: Dims) -> Dims:
    """The result has the target's shape. `updates` has the shape that gather_nd would give."""
    dims.at_least_rank(target, 1, "shape", "Output must be at least 1-D")
    expected = _addressed_shape(target, indices)
    why = tr("The indices address a block of shape {}, not {}.", dims.show(expected), dims.show(updates))
    dims.merge(expected, updates, why, "Dimensions of indices and updates must match")
    return target


def _scattered_shape(indices: Dims, updates: Dims, shape: list[Size] | None) -> Dims:
    """The shape that is asked for. `updates` has the shape that gather_nd would give."""
    return _updated_shape(dims.sizes(shape), indices, updates)


def _scatter_nd(xp: ArrayModule, indices: Array, updates: Array, shape: list[int]) -> Array:
    rows, count = row_numbers(xp, indices, tuple(shape))
    updates = updates.reshape(len(rows), *shape[indices.shape[-1] :])
    return combine_rows(xp, "add", updates, rows, count, b"" if updates.dtype == object else 0).reshape(shape)


SCATTER_ND = Op(
    "ScatterNd",
    _scatter_nd,
    {"indices": WIDE_INDEX, "updates": DATA, "shape": INTS},
    shape=_scattered_shape,
    gradient=[None, lambda g, y, indices, updates, shape: gather_nd(g, indices)],
)


@export("scatter_nd", v1=[])
def scatter_nd(
    indices: TensorLike,
    updates: TensorLike,
    shape: TensorLike,
    bad_indices_policy: str = "",
    name: Name = None,
) -> Tensor:
    """Undo `gather_nd`: put values at addresses in a tensor of zeros. Those for one address add up.

    >>> print(tf.scatter_nd([[3], [0], [3]], [1, 2, 10], shape=[5]))
    tf.Tensor([ 2  0  0 11  0], shape=(5,), dtype=int32)
    """
    check_policy("tf.scatter_nd", bad_indices_policy)
    return apply(SCATTER_ND, indices, updates, shape, name=name)


@export(v1=["scatter_nd"])
def scatter_nd_v1(indices: TensorLike, updates: TensorLike, shape: TensorLike, name: Name = None) -> Tensor:
    """1.x's `scatter_nd`."""
    return scatter_nd(indices, updates, shape, name=name)


def _change_rows(xp: ArrayModule, target: Array, indices: Array, updates: Array, how: str = "") -> None:
    """Replace values of a contiguous array in place, or change them by the ufunc named `how`."""
    rows, count = row_numbers(xp, indices, target.shape)
    table = target.reshape(count, *target.shape[indices.shape[-1] :])
    updates = updates.reshape(len(rows), *table.shape[1:])
    if not len(rows) or (xp is np and not how):
        table[rows] = updates  # Of several updates for one address, the last wins.
        return
    distinct, group = xp.unique(rows, return_inverse=True, equal_nan=False)
    if how:
        sums = combine_rows(xp, "add", updates, group, len(distinct), 0)
        table[distinct] = getattr(xp, how)(table[distinct], sums)
    else:  # A GPU does not promise that by itself.
        table[distinct] = updates[combine_rows(xp, "maximum", xp.arange(len(rows)), group, len(distinct), 0)]


def _scatter_update(xp: ArrayModule, target: Array, indices: Array, updates: Array) -> Array:
    copy = target.copy()
    _change_rows(xp, copy, indices, updates)
    return copy


SCATTER_UPDATE = Op(
    "TensorScatterUpdate",
    _scatter_update,
    {"tensor": DATA, "indices": INDEX, "updates": DATA},
    shape=_updated_shape,
    gradient=[
        lambda g, y, x, indices, updates: tensor_scatter_nd_update(g, indices, creation.zeros_like(updates)),
        None,
        lambda g, y, x, indices, updates: gather_nd(g, indices),
    ],
    moves_only=True,
)


def _scatter_in_place(
    xp: ArrayModule, target: Array, indices: Array, updates: Array, flat: bool, how: str
) -> Array:
    _change_rows(xp, target.reshape(-1) if flat else target, indices, updates, how)
    return target


# Only for a variable's own array, which no tensor holds.
SCATTER_IN_PLACE = Op(
    "ScatterInPlace",
    _scatter_in_place,
    SCATTER_UPDATE.inputs,
    shape=lambda target, *others, flat, how: target if flat else _updated_shape(target, *others),
)


@export("tensor_scatter_nd_update", v1=["tensor_scatter_nd_update", "tensor_scatter_update"], since="1.15")
def tensor_scatter_nd_update(
    tensor: TensorLike, indices: TensorLike, updates: TensorLike, name: Name = None
) -> Tensor:
    """A copy with new values at some addresses: the nearest that a tensor comes to `x[i] = value`.

    >>> print(tf.tensor_scatter_nd_update([1, 2, 3], [[0]], [9]))
    tf.Tensor([9 2 3], shape=(3,), dtype=int32)
    """
    return apply(SCATTER_UPDATE, tensor, indices, updates, name=name)


def _masked_shape(x: Dims, mask: Dims, axis: int) -> Dims:
    """The axes that the mask covers become one, whose size is never known early."""
    return None if x is None or mask is None else (*x[:axis], None, *x[axis + len(mask) :])


def _mask(xp: ArrayModule, x: Array, mask: Array, axis: int) -> Array:
    covered = x.shape[axis : axis + mask.ndim]
    phrase = f"Shapes {covered} and {mask.shape} are incompatible"
    dims.merge(covered, mask.shape, tr("A mask is not broadcast."), phrase)
    rows = x.reshape(*x.shape[:axis], mask.size, *x.shape[axis + mask.ndim :])
    return xp.take(rows, xp.flatnonzero(mask), axis)


BOOLEAN_MASK = Op(
    "BooleanMask",
    _mask,
    {"tensor": DATA, "mask": Role(BOOL | REALS)},
    shape=_masked_shape,
    gradient=[traced_back(lambda x, mask, axis: boolean_mask(x, mask, axis))],
    moves_only=True,
)


@export("boolean_mask", v1=[])
def boolean_mask(
    tensor: TensorLike, mask: TensorLike, axis: int | None = None, name: Name = "boolean_mask"
) -> Tensor:
    """Keep the elements, or the rows, where the mask is true, as `x[mask]` does.

    >>> print(tf.boolean_mask([[1, 2], [3, 4], [5, 6]], [True, False, True]))
    tf.Tensor(
    [[1 2]
     [5 6]], shape=(2, 2), dtype=int32)
    """
    with op_scope(name, "boolean_mask", tensor, mask) as name:
        x, mask = convert_to_tensor(tensor, name="tensor"), convert_to_tensor(mask, name="mask")
        rank, axis = arguments.known_rank(mask, "for it to be a mask"), arguments.as_int(axis or 0)
        if rank == 0 or axis < 0:
            raise ValueError(
                "mask cannot be scalar, nor axis negative.\n" + tr("It covers the axes from `axis` on.")
            )
        x.shape[axis : axis + rank].assert_is_compatible_with(mask.shape)
        return apply(BOOLEAN_MASK, x, mask, name=name, axis=axis)


@export(v1=["boolean_mask"])
def boolean_mask_v1(
    tensor: TensorLike, mask: TensorLike, name: Name = "boolean_mask", axis: TensorLike = None
) -> Tensor:
    """1.x's `boolean_mask`."""
    return boolean_mask(tensor, mask, axis, name)
