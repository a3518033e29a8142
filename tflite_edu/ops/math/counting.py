"""Counting how often each value, range of values or pair of classes occurs."""

from typing import Any

from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.dispatch.overloads import overloadable
from tflite_edu.core.errors import Refusal
from tflite_edu.core.exports import export
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.primitives.op import DATA, INDEX, INT, NO_GRADIENT, Op, Role, from_attr
from tflite_edu.core.values import dtypes
from tflite_edu.core.values.dims import Dims, Size
from tflite_edu.core.values.dtypes import INDICES, WIDE_FLOATS, DType, DTypeLike
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.locale import tr
from tflite_edu.ops.array import creation, indexing, joining, reshaping
from tflite_edu.ops.common.choosing import first_true
from tflite_edu.ops.common.grouping import combine_rows
from tflite_edu.ops.math import arithmetic, casting, reductions

_COUNTABLE = INDICES | WIDE_FLOATS


def _bincount_shape(arr: Dims, weights: Dims, minlength: Size, maxlength: Size, binary_output: bool) -> Dims:
    """A count for each number up to the largest, so the last size is never known early."""
    if arr is not None and len(arr) > 2:
        raise Refusal(
            f"Shape must be at most rank 2 but is rank {len(arr)}",
            tr("With axis=-1, give a vector or a matrix."),
        )
    return None if arr is None else (*arr[:-1], None)


def _bincount(
    xp: ArrayModule, arr: Array, weights: Array, minlength: int, maxlength: int, binary_output: bool
) -> Array:
    if weights.shape != arr.shape:
        raise Refusal("`weights` must be the same shape as `arr`", tr("Each number needs one weight."))
    if (arr < 0).any():
        raise Refusal(
            "Input arr must be non-negative!", tr("The counts start at 0. Subtract the smallest number.")
        )
    size = min(max(int(arr.max()) + 1 if arr.size else 0, minlength), maxlength)
    if size < 0:
        raise Refusal(f"size ({size}) must be non-negative", tr("`maxlength` cannot be less than 0."))
    rows = len(arr) if arr.ndim == 2 else 1
    kept = (arr < size).reshape(-1)
    bins = (xp.arange(rows, dtype=xp.int64)[:, None] * size + arr).reshape(-1)  # Each row has its own bins.
    counts = combine_rows(xp, "add", weights.reshape(-1)[kept], bins[kept], rows * size, 0)
    return (counts > 0 if binary_output else counts).reshape(*arr.shape[:-1], size)


BINCOUNT = Op(
    "DenseBincount",
    _bincount,
    {"input": INDEX, "weights": DATA, "minlength": INT, "maxlength": INT},
    _COUNTABLE,
    _bincount_shape,
)


@export("math.bincount", v1=[], shape=_bincount_shape, data=["arr"])
@overloadable
def bincount(
    arr: TensorLike,
    weights: TensorLike = None,
    minlength: TensorLike = None,
    maxlength: TensorLike = None,
    dtype: DTypeLike = dtypes.int32,
    name: Name = None,
    axis: int | None = None,
    binary_output: bool = False,
) -> Tensor:
    """Count how often 0, 1, 2... occur, or add up their weights. With `axis=-1`, each row is counted alone.

    >>> print(tf.math.bincount([1, 1, 3]))
    tf.Tensor([0 2 0 1], shape=(4,), dtype=int32)
    """
    if weights is not None and binary_output:
        raise ValueError(
            "Arguments `binary_output` and `weights` are mutually exclusive.\n" + tr("Give only one of them.")
        )
    if axis not in (None, 0, -1):
        raise ValueError(
            f"Unsupported value for argument axis={axis}.\n"
            + tr("Write 0 to count everything, or -1 for each row.")
        )
    with op_scope(name, "bincount", arr, weights) as name:
        arr = convert_to_tensor(arr, name="arr")
        arr = arr if arr.dtype.is_integer else casting.cast(arr, dtypes.int32)
        weights = creation.ones_like(arr, dtype) if weights is None else weights
        if not axis:
            arr, weights = reshaping.reshape(arr, [-1]), reshaping.reshape(weights, [-1])
        lengths = 0 if minlength is None else minlength, dtypes.int64.max if maxlength is None else maxlength
        return apply(BINCOUNT, arr, weights, *lengths, name=name, binary_output=bool(binary_output))


@export(v1=["bincount", "math.bincount"], since="1.6")
def bincount_v1(
    arr: TensorLike,
    weights: TensorLike = None,
    minlength: TensorLike = None,
    maxlength: TensorLike = None,
    dtype: DTypeLike = dtypes.int32,
) -> Tensor:
    """1.x's `bincount`."""
    return bincount(arr, weights, minlength, maxlength, dtype)


def _histogram_shape(values: Dims, value_range: list[Any] | None, nbins: Size, dtype: DType) -> Dims:
    """A count for each of the `nbins` bins."""
    if value_range is not None and len(value_range) != 2:
        raise Refusal("value_range should be a vector of 2 elements.", tr("Write it as [low, high]."))
    if nbins is not None and nbins <= 0:
        raise Refusal(f"nbins should be a positive number, but got '{nbins}'", tr("Ask for 1 bin or more."))
    return (nbins,)


def _histogram(xp: ArrayModule, values: Array, value_range: list[float], nbins: int, dtype: DType) -> Array:
    low, high = value_range
    if not low < high:
        raise Refusal(
            f"value_range should satisfy value_range[0] < value_range[1], but got '{value_range}'",
            tr("Write it as [low, high]."),
        )
    if nbins == 1:  # TensorFlow does not look at the values then, so it counts NaN too.
        return xp.full(1, values.size, dtype._numpy)
    values = values.reshape(-1).astype(xp.float64)
    if xp.isnan(values).any():
        raise Refusal("Histogram values must not contain NaN", tr("NaN is in no bin. Mask it out first."))
    width = high / nbins - low / nbins
    bins = xp.minimum(xp.maximum(values - low, 0) / width, nbins - 1).astype(xp.int64)
    return combine_rows(xp, "add", xp.ones(len(bins), dtype._numpy), bins, nbins, 0)


HISTOGRAM = Op(
    "HistogramFixedWidth",
    _histogram,
    {"values": DATA, "value_range": Role(ranks=(1,)), "nbins": INT},
    _COUNTABLE,
    _histogram_shape,
    result=from_attr,
    gradient=NO_GRADIENT,
)


@export("histogram_fixed_width", data=["values", "value_range"])
def histogram_fixed_width(
    values: TensorLike,
    value_range: TensorLike,
    nbins: TensorLike = 100,
    dtype: DTypeLike = dtypes.int32,
    name: Name = None,
) -> Tensor:
    """Count the values in bins of equal width. Those outside the range count in the first or the last.

    >>> print(tf.histogram_fixed_width([-1.0, 0.5, 2.5, 2.9, 7.0], [0.0, 4.0], nbins=4))
    tf.Tensor([2 0 2 1], shape=(4,), dtype=int32)
    """
    dtype = dtypes.one_of(dtype, INDICES, "dtype")
    return apply(HISTOGRAM, values, value_range, nbins, name=name or "histogram_fixed_width", dtype=dtype)


def _checked_classes(xp: ArrayModule, classes: Array, count: int, argument: str) -> Array:
    if (place := first_true(xp, (classes < 0) | (classes >= count))) is not None:
        wrong = int(classes[place])
        raise Refusal(
            f"`{argument}` {'contains negative values' if wrong < 0 else 'out of bound'}",
            tr(
                "It holds {}, but a class must be at least 0, and less than num_classes, which is {}.",
                wrong,
                count,
            ),
        )
    return classes


CHECK_CLASSES = Op("CheckClasses", _checked_classes, {"classes": DATA, "num_classes": INT}, INDICES)


def _without_extra_axis(x: Tensor, other: Tensor) -> Tensor:
    """A column of classes may stand beside a vector of them."""
    if (
        x._dims
        and other._dims is not None
        and len(x._dims) == len(other._dims) + 1
        and x._dims[-1] in (1, None)
    ):
        return reshaping.squeeze(x, [-1])
    return x


@export("math.confusion_matrix", v1=[], shape="A row and a column for each class.")
def confusion_matrix(
    labels: TensorLike,
    predictions: TensorLike,
    num_classes: TensorLike = None,
    weights: TensorLike = None,
    dtype: DTypeLike = dtypes.int32,
    name: Name = None,
) -> Tensor:
    """Element (i, j) counts the examples of class `i` that were predicted to be of class `j`.

    >>> print(tf.math.confusion_matrix([0, 1, 1, 1], [0, 0, 1, 1]))
    tf.Tensor(
    [[1 0]
     [1 2]], shape=(2, 2), dtype=int32)
    """
    with op_scope(name, "confusion_matrix", labels, predictions, num_classes, weights):
        rows, columns = casting.cast(labels, dtypes.int64), casting.cast(predictions, dtypes.int64)
        rows, columns = _without_extra_axis(rows, columns), _without_extra_axis(columns, rows)
        if num_classes is None:
            num_classes = arithmetic.maximum(reductions.reduce_max(rows), reductions.reduce_max(columns)) + 1
        count = casting.cast(num_classes, dtypes.int64)
        rows = apply(CHECK_CLASSES, rows, count, argument="labels")
        columns = apply(CHECK_CLASSES, columns, count, argument="predictions")
        weights = creation.ones_like(columns, dtype) if weights is None else casting.cast(weights, dtype)
        columns.shape.assert_is_compatible_with(weights.shape)
        return indexing.scatter_nd(joining.stack([rows, columns], 1), weights, [count, count])


@export(v1=["confusion_matrix", "math.confusion_matrix"], since="1.6")
def confusion_matrix_v1(
    labels: TensorLike,
    predictions: TensorLike,
    num_classes: TensorLike = None,
    dtype: DTypeLike = dtypes.int32,
    name: Name = None,
    weights: TensorLike = None,
) -> Tensor:
    """1.x's `confusion_matrix`."""
    return confusion_matrix(labels, predictions, num_classes, weights, dtype, name)
