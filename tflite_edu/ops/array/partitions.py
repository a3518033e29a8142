"""Dividing rows among several tensors, and merging them again."""

from collections.abc import Sequence

from tflite_edu.core.context import executing_eagerly
from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.dispatch.overloads import overloadable
from tflite_edu.core.errors import Refusal
from tflite_edu.core.exports import export
from tflite_edu.core.graph.constant_folding import constant_value
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.primitives.op import DATA, INDEX, Op, Role
from tflite_edu.core.values import dims, dtypes
from tflite_edu.core.values.dims import Dims
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.locale import tr
from tflite_edu.ops.array import indexing, joining, reshaping
from tflite_edu.ops.common import arguments
from tflite_edu.ops.common.choosing import first_true
from tflite_edu.ops.common.gradient_tools import positions, reshaped_back, send_back

_INT32 = Role(frozenset({dtypes.int32}))


def _rows_shape(data: Dims, ids: Dims, argument: str) -> Dims:
    """The leading axes, which the ids cover, become one. The others stay."""
    if data is None or ids is None:
        return None
    why = tr(
        "`data` has shape {} and `{}` {}. Each row needs one number.",
        dims.show(data),
        argument,
        dims.show(ids),
    )
    dims.merge(data[: len(ids)], ids, why, f"data.shape must start with {argument}.shape")
    return (None, *data[len(ids) :])


def _as_rows(xp: ArrayModule, data: Array, ids: Array) -> Array:
    return data.reshape(ids.size, *data.shape[ids.ndim :])


def _partition_shape(data: Dims, partitions: Dims, num_partitions: int) -> list[Dims]:
    """In each part, the axes that `partitions` covers become one, whose size is never known early."""
    if num_partitions < 1:
        raise Refusal(
            f"Value for attr 'num_partitions' of {num_partitions} must be at least minimum 1",
            tr("Ask for 1 part or more."),
        )
    return [_rows_shape(data, partitions, "partitions")] * num_partitions


def _partition(xp: ArrayModule, data: Array, partitions: Array, num_partitions: int) -> list[Array]:
    if (place := first_true(xp, (partitions < 0) | (partitions >= num_partitions))) is not None:
        raise Refusal(
            f"partitions{dims.show(place)} = {int(partitions[place])} is not in [0, {num_partitions})",
            tr("The parts are numbered from 0, and num_partitions must be greater than the largest number."),
        )
    rows, ids = _as_rows(xp, data, partitions), partitions.reshape(-1)
    return [rows[ids == part] for part in range(num_partitions)]


def _partition_gradient(
    gs: list[Tensor], ys: list[Tensor], data: Tensor, partitions: Tensor, num_partitions: int
) -> Tensor:
    sources = dynamic_partition(positions(data), partitions, num_partitions)
    return send_back(joining.concat(gs, 0), joining.concat(sources, 0), data)


DYNAMIC_PARTITION = Op(
    "DynamicPartition",
    _partition,
    {"data": DATA, "partitions": _INT32},
    shape=_partition_shape,
    result=lambda dtype, num_partitions: [dtype] * num_partitions,
    gradient=[_partition_gradient],
    moves_only=True,
)


@export("dynamic_partition")
@overloadable
def dynamic_partition(
    data: TensorLike, partitions: TensorLike, num_partitions: int, name: Name = None
) -> list[Tensor]:
    r"""Split into a list of tensors. Row `i` goes to the one whose number is `partitions[i]`.

    >>> print(*tf.dynamic_partition([10, 20, 30], [1, 0, 1], 2), sep="\n")
    tf.Tensor([20], shape=(1,), dtype=int32)
    tf.Tensor([10 30], shape=(2,), dtype=int32)
    """
    count = arguments.as_int(num_partitions, "num_partitions")
    return apply(DYNAMIC_PARTITION, data, partitions, name=name, num_partitions=count)


AS_ROWS = Op(
    "AsRows",
    _as_rows,
    {"data": DATA, "indices": _INT32},
    shape=lambda data, indices: _rows_shape(data, indices, "indices"),
    gradient=[reshaped_back],
    moves_only=True,
)


def _stitch(xp: ArrayModule, indices: Array, rows: Array) -> Array:
    if (place := first_true(xp, indices < 0)) is not None:
        raise Refusal(f"indices{dims.show(place)} is out of range", tr("An index cannot be negative."))
    count = int(indices.max()) + 1 if indices.size else 0
    blank = xp.full((count, *rows.shape[1:]), b"" if rows.dtype == object else 0, rows.dtype)
    return indexing.SCATTER_UPDATE.kernel(xp, blank, indices[:, None], rows)


DYNAMIC_STITCH = Op(
    "DynamicStitch",
    _stitch,
    {"indices": INDEX, "data": DATA},
    shape=lambda indices, rows: rows and (None, *rows[1:]),
    gradient=[None, lambda g, y, indices, rows: indexing.gather(g, indices)],
    moves_only=True,
)


@export(
    "dynamic_stitch", shape="A row for each index up to the largest. A row's shape is as in `data`.", data=[]
)
def dynamic_stitch(indices: Sequence[TensorLike], data: Sequence[TensorLike], name: Name = None) -> Tensor:
    """Merge tensors: `indices` says where each of their rows goes. Of two rows for one place, the last wins.

    >>> print(tf.dynamic_stitch([[1], [0, 2]], [[20], [10, 30]]))
    tf.Tensor([10 20 30], shape=(3,), dtype=int32)
    """
    if not isinstance(indices, list | tuple) or not isinstance(data, list | tuple):
        raise TypeError(
            "Expected list for 'indices' and 'data' arguments to 'dynamic_stitch' Op.\n"
            + tr("Put even a single tensor in a list.")
        )
    if len(indices) != len(data) or not data:
        raise ValueError(
            f"List argument 'data' to 'dynamic_stitch' Op with length {len(data)} must match length "
            f"{len(indices)} of argument 'indices'.\n"
            + tr("Give one tensor or more, and the indices for each.")
        )
    with op_scope(name, "DynamicStitch", *indices, *data) as name:
        places = [convert_to_tensor(each, dtypes.int32) for each in indices]
        dtype = next((each.dtype for each in data if isinstance(each, Tensor)), None)
        rows = [apply(AS_ROWS, convert_to_tensor(x, dtype_hint=dtype), at) for x, at in zip(data, places)]
        flat = joining.concat([reshaping.reshape(each, [-1]) for each in places], 0)
        merged = apply(DYNAMIC_STITCH, flat, joining.concat(rows, 0), name=name)
        if not executing_eagerly() and merged._dims and (known := constant_value(flat)) is not None:
            merged.set_shape([int(known.max(initial=-1)) + 1, *merged._dims[1:]])
        return merged
