"""Reading, writing and building from the diagonals of a matrix."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.errors import Refusal
from tflite_edu.core.exports import export
from tflite_edu.core.graph import constant_folding
from tflite_edu.core.primitives.op import DATA, INT, Op
from tflite_edu.core.values import dims, dtypes
from tflite_edu.core.values.dims import Dims, Known, Size
from tflite_edu.core.values.dtypes import BOOL, INDICES, INEXACT, NUMBERS
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.locale import tr
from tflite_edu.ops.array import creation
from tflite_edu.ops.common.shape_rules import as_matrices

_ALIGNMENTS = ("RIGHT_LEFT", "LEFT_RIGHT", "LEFT_LEFT", "RIGHT_RIGHT")


def _band(k: Any, align: str) -> dict[str, Any]:
    """The attributes that choose diagonals: 0 is the main one, 1 the one above it, and (-1, 1) all three."""
    known = constant_folding.constant_value(k) if isinstance(k, Tensor) else np.asarray(k)
    if known is None or known.size not in (1, 2) or known.dtype.kind != "i" or known.flat[0] > known.flat[-1]:
        raise ValueError(f"`k` must be a constant: an int, or a pair (low, high). Received: {k!r}")
    if align not in _ALIGNMENTS:
        raise ValueError(f"`align` must be one of {_ALIGNMENTS}. Received: {align!r}")
    return {"low": int(known.flat[0]), "high": int(known.flat[-1]), "align": align}


def _band_shape(rows: Size, columns: Size, low: int, high: int) -> Known:
    """The last axes of a tensor that holds some diagonals: one for each, as long as the longest."""
    longest = None
    if rows is not None and columns is not None:
        if (low and low <= -rows) or (high and high >= columns):
            raise Refusal(
                "Diagonal index is out of bound", tr("A {}x{} matrix has no such diagonal.", rows, columns)
            )
        longest = min(rows + min(high, 0), columns - max(low, 0))
    return (longest,) if low == high else (high - low + 1, longest)


def _band_places(rows: int, columns: int, low: int, high: int, align: str) -> Iterator[tuple[Any, Any]]:
    """For each diagonal, where it is in a flattened matrix, and where in the tensor of diagonals."""
    longest = _band_shape(rows, columns, low, high)[-1] or 0
    for index, k in enumerate(range(high, low - 1, -1)):
        length = min(rows + min(k, 0), columns - max(k, 0))
        first = k if k >= 0 else -k * columns
        side = align.split("_")[k < 0]  # Which end of its row a short diagonal keeps to.
        start = longest - length if side == "RIGHT" and (k or align == "RIGHT_RIGHT") else 0
        in_band = slice(start, start + length)
        in_matrix = slice(first, first + length * (columns + 1), columns + 1)
        yield (..., in_matrix), (..., in_band) if low == high else (..., index, in_band)


def _diag_part_shape(x: Dims, padding: Dims, low: int, high: int, align: str) -> Dims:
    """The last two axes become one, the diagonal; or for several diagonals, their number and length."""
    dims.with_rank(padding, 0, "padding_value")
    x = as_matrices(x)
    return x and x[:-2] + _band_shape(x[-2], x[-1], low, high)


def _set_diag_shape(x: Dims, diagonals: Dims, **band: Any) -> Dims:
    """The result has the shape of the input. `diagonal` has the shape that diag_part would give."""
    expected = _diag_part_shape(x, (), **band)
    why = tr(
        "For matrices of shape {} it must be {}, not {}.",
        dims.show(x),
        dims.show(expected),
        dims.show(diagonals),
    )
    merged = dims.merge(expected, diagonals, why, "The shape of `diagonal` does not match the input")
    return x and merged and merged[: len(x) - 2] + x[-2:]


def _set_diag(xp: ArrayModule, x: Array, diagonals: Array, **band: Any) -> Array:
    flat = x.copy().reshape(*x.shape[:-2], x.shape[-2] * x.shape[-1])
    for in_matrix, in_band in _band_places(x.shape[-2], x.shape[-1], **band):
        flat[in_matrix] = diagonals[in_band]
    return flat.reshape(x.shape)


def _diagonals_of(g: Tensor, *_tensors: object, **band: Any) -> Tensor:
    return apply(DIAG_PART, g, 0, **band)


def _padding(x: Tensor, value: TensorLike) -> TensorLike:
    return bool(value) if x.dtype.is_bool else value


def _diag_shape(
    diagonals: Dims, rows: Size, columns: Size, padding: Dims, low: int, high: int, align: str
) -> Dims:
    """The last axis becomes two: the smallest square that holds the diagonal, unless a size is given."""
    dims.with_rank(padding, 0, "padding_value")
    own = 1 if low == high else 2
    if (diagonals := dims.at_least_rank(diagonals, own, "diagonal")) is None:
        return None
    if own == 2:
        dims.same_size(
            diagonals[-2], high - low + 1, tr("Give a row for each diagonal from k[1] down to k[0].")
        )
    if (longest := diagonals[-1]) is None or rows is None or columns is None:
        return (*diagonals[:-own], *(None if size == -1 else size for size in (rows, columns)))
    least = (longest - min(high, 0), longest + max(low, 0))
    if rows == columns == -1:
        return (*diagonals[:-own], max(least), max(least))
    rows, columns = (least[0] if rows == -1 else rows), (least[1] if columns == -1 else columns)
    if rows < least[0] or columns < least[1] or (rows > least[0] and columns > least[1]):
        raise Refusal(
            "The number of rows or columns is not consistent with the specified diagonals.",
            tr("They fit exactly into {}x{}, and only one of those sizes may grow.", least[0], least[1]),
        )
    return (*diagonals[:-own], rows, columns)


def _diag(xp: ArrayModule, diagonals: Array, rows: int, columns: int, padding: Array, **band: Any) -> Array:
    shape = _diag_shape(diagonals.shape, rows, columns, (), **band)
    return _set_diag(xp, xp.broadcast_to(padding, shape), diagonals, **band)


DIAG: Op = Op(
    "MatrixDiagV3",
    _diag,
    {"diagonal": DATA, "num_rows": INT, "num_cols": INT, "padding_value": DATA},
    NUMBERS | BOOL,
    _diag_shape,
    gradient=[_diagonals_of],
    also_admits=dtypes.STRING,
)


@export("linalg.diag", v1=["matrix_diag", "linalg.diag"])
def diag(
    diagonal: TensorLike,
    name: Name = "diag",
    k: Any = 0,
    num_rows: TensorLike = -1,
    num_cols: TensorLike = -1,
    padding_value: TensorLike = 0,
    align: str = "RIGHT_LEFT",
) -> Tensor:
    """Make a matrix with this diagonal. `k` chooses another diagonal, or as (low, high) a band of them.

    >>> print(tf.linalg.diag([1, 2]))
    tf.Tensor(
    [[1 0]
     [0 2]], shape=(2, 2), dtype=int32)
    """
    x = convert_to_tensor(diagonal)
    return apply(DIAG, x, num_rows, num_cols, _padding(x, padding_value), name=name, **_band(k, align))


def _diag_part(xp: ArrayModule, x: Array, padding: Array, **band: Any) -> Array:
    flat = x.reshape(*x.shape[:-2], x.shape[-2] * x.shape[-1])
    diagonals = xp.broadcast_to(padding, _diag_part_shape(x.shape, (), **band)).copy()
    for in_matrix, in_band in _band_places(x.shape[-2], x.shape[-1], **band):
        diagonals[in_band] = flat[in_matrix]
    return diagonals


DIAG_PART: Op = Op(
    "MatrixDiagPartV3",
    _diag_part,
    {"input": DATA, "padding_value": DATA},
    NUMBERS | BOOL,
    _diag_part_shape,
    gradient=[lambda g, y, x, padding, **band: apply(SET_DIAG, creation.zeros_like(x), g, **band)],
    also_admits=dtypes.STRING,
    moves_only=True,
)


@export("linalg.diag_part", v1=["matrix_diag_part", "linalg.diag_part"])
def diag_part(
    input: TensorLike,
    name: Name = "diag_part",
    k: Any = 0,
    padding_value: TensorLike = 0,
    align: str = "RIGHT_LEFT",
) -> Tensor:
    """Read the diagonal of a matrix. `k` chooses another diagonal, or as (low, high) a band of them.

    >>> print(tf.linalg.diag_part([[1, 2], [3, 4]]))
    tf.Tensor([1 4], shape=(2,), dtype=int32)
    """
    x = convert_to_tensor(input)
    return apply(DIAG_PART, x, _padding(x, padding_value), name=name, **_band(k, align))


SET_DIAG: Op = Op(
    "MatrixSetDiagV3",
    _set_diag,
    {"input": DATA, "diagonal": DATA},
    NUMBERS | BOOL,
    _set_diag_shape,
    gradient=[
        lambda g, y, x, diagonals, **band: apply(SET_DIAG, g, creation.zeros_like(diagonals), **band),
        _diagonals_of,
    ],
    also_admits=dtypes.STRING,
)


@export("linalg.set_diag", v1=["matrix_set_diag", "linalg.set_diag"])
def set_diag(
    input: TensorLike, diagonal: TensorLike, name: Name = "set_diag", k: Any = 0, align: str = "RIGHT_LEFT"
) -> Tensor:
    """A copy of a matrix with another diagonal.

    >>> print(tf.linalg.set_diag([[1, 2], [3, 4]], [0, 0]))
    tf.Tensor(
    [[0 2]
     [3 0]], shape=(2, 2), dtype=int32)
    """
    return apply(SET_DIAG, input, diagonal, name=name, **_band(k, align))


def _doubled_shape(x: Dims) -> Dims:
    """The input's shape, twice over."""
    return dims.joined(dims.at_least_rank(x, 1, "diagonal"), x)


_TENSOR_DIAG_DTYPES = INDICES | INEXACT - {dtypes.bfloat16}
TENSOR_DIAG = Op(
    "Diag",
    lambda xp, x: xp.diag(x.reshape(-1)).reshape(x.shape * 2),
    {"diagonal": DATA},
    _TENSOR_DIAG_DTYPES,
    _doubled_shape,
    gradient=[lambda g, y, x: tensor_diag_part(g)],
    also_admits=dtypes.NARROW_FLOATS,
    moves_only=True,
)


@export("linalg.tensor_diag", v1=["diag", "linalg.tensor_diag"], since={"linalg.tensor_diag": "1.15"})
def tensor_diag(diagonal: TensorLike, name: Name = None) -> Tensor:
    """Put each element at its own index, repeated. For a vector that is a diagonal matrix; it never batches.

    >>> print(tf.linalg.tensor_diag([1, 2]))
    tf.Tensor(
    [[1 0]
     [0 2]], shape=(2, 2), dtype=int32)
    """
    return apply(TENSOR_DIAG, diagonal, name=name)


def _halved_shape(x: Dims) -> Dims:
    """The two halves of the input's shape must be equal, and the result has one of them."""
    if x is None:
        return None
    why = tr("The shape {} must be one shape, written twice. tf.linalg.diag_part takes any matrices.", x)
    if not x or len(x) % 2:
        raise Refusal("The rank of the tensor should be even and positive", why)
    return dims.merge(x[: len(x) // 2], x[len(x) // 2 :], why, "Invalid shape")


def _tensor_diag_part(xp: ArrayModule, x: Array) -> Array:
    half = x.shape[: x.ndim // 2]
    return x.reshape(math.prod(half), math.prod(half)).diagonal().reshape(half)


TENSOR_DIAG_PART = Op(
    "DiagPart",
    _tensor_diag_part,
    {"input": DATA},
    _TENSOR_DIAG_DTYPES,
    _halved_shape,
    gradient=[lambda g, y, x: tensor_diag(g)],
    also_admits=dtypes.NARROW_FLOATS,
    moves_only=True,
)


@export(
    "linalg.tensor_diag_part",
    v1=["diag_part", "linalg.tensor_diag_part"],
    since={"linalg.tensor_diag_part": "1.15"},
)
def tensor_diag_part(input: TensorLike, name: Name = None) -> Tensor:
    """Undo `tensor_diag`.

    >>> print(tf.linalg.tensor_diag_part([[1, 2], [3, 4]]))
    tf.Tensor([1 4], shape=(2,), dtype=int32)
    """
    return apply(TENSOR_DIAG_PART, input, name=name)
