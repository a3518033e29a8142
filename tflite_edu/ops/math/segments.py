"""Reducing groups of rows. Each row has a segment id, and those with id `i` make row `i` of the result."""

from typing import Any

from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.dispatch.overloads import overloadable
from tflite_edu.core.errors import Refusal
from tflite_edu.core.exports import export
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.primitives.op import DATA, INDEX, INT, WIDE_INDEX, Op, Rule
from tflite_edu.core.values import dims, dtypes
from tflite_edu.core.values.dims import Dims, Size
from tflite_edu.core.values.dtypes import NUMBERS, REALS, DType, DTypes
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.locale import tr
from tflite_edu.ops.array import creation, indexing, joining, measuring, selection
from tflite_edu.ops.common.choosing import extreme, first_true
from tflite_edu.ops.common.gradient_tools import holomorphic
from tflite_edu.ops.common.grouping import combine_rows
from tflite_edu.ops.math import arithmetic, casting, division, elementary, logic


def _per_row(per_segment: Tensor, ids: Tensor) -> Tensor:
    """Give each row its segment's value; a row with a negative id, which was dropped, gets zeros."""
    padded = joining.concat([creation.zeros_like(per_segment[:1]), per_segment], 0)
    return indexing.gather(padded, arithmetic.maximum(casting.cast(ids, dtypes.int64) + 1, 0))


def summed_like(values: Tensor, ids: Tensor, like: Tensor) -> Tensor:
    return unsorted_segment_sum(values, ids, measuring.shape(like)[0])


def _sum_gradient(
    g: Tensor, y: Tensor, data: Tensor, ids: Tensor, *_count: object, **_attrs: object
) -> Tensor:
    return _per_row(g, ids)


def _extremum_gradient(
    g: Tensor, y: Tensor, data: Tensor, ids: Tensor, *_count: object, **_attrs: object
) -> Tensor:
    wins = casting.cast(logic.equal(data, _per_row(y, ids)), data.dtype)
    return wins * _per_row(division.divide_no_nan(g, summed_like(wins, ids, g)), ids)


def _product_gradient(
    g: Tensor, y: Tensor, data: Tensor, ids: Tensor, *_count: object, **_attrs: object
) -> Tensor:
    """The product of the segment's other rows, with zeros kept out of the division."""
    is_zero = logic.equal(data, 0)
    nonzero, zeros = selection.where(~is_zero, data, 1), casting.cast(is_zero, dtypes.int32)
    no_other_zero = logic.equal(_per_row(summed_like(zeros, ids, g), ids), zeros)
    products = unsorted_segment_prod(nonzero, ids, measuring.shape(g)[0])
    return selection.where(no_other_zero, _per_row(g * products, ids) / nonzero, 0)


def sorted_shape(data: Dims, ids: Dims) -> Dims:
    """A row for each id up to the largest, so their number is never known early. The other axes stay."""
    dims.with_rank(ids, 1, "segment_ids", "segment_ids should be a vector.")
    data = dims.at_least_rank(data, 1, "data")
    return data and (None, *data[1:])


def _count_sorted(xp: ArrayModule, data: Array, ids: Array) -> int:
    if len(ids) != len(data):
        raise Refusal(
            "segment_ids should be the same size as dimension 0 of input.",
            tr("There are {} rows and {} ids. Each row needs one.", len(data), len(ids)),
        )
    if (place := first_true(xp, ids[1:] < ids[:-1])) is not None:
        raise Refusal(
            "segment ids are not increasing",
            tr(
                "{} follows {}. Sort the rows, or use an unsorted_segment op.",
                int(ids[1:][place]),
                int(ids[place]),
            ),
        )
    if len(ids) and ids[0] < 0:
        raise Refusal("segment ids must be >= 0", tr("Only the unsorted_segment ops drop negative ids."))
    return int(ids[-1]) + 1 if len(ids) else 0


def segment_sizes(xp: ArrayModule, data: Array, ids: Array, count: int) -> Array:
    """The number of rows in each segment, shaped to broadcast against the result."""
    return xp.diff(xp.searchsorted(ids, xp.arange(count + 1))).reshape(count, *[1] * (data.ndim - 1))


def _sorted_total(how: str, start: int) -> Rule:
    def kernel(xp: ArrayModule, data: Array, ids: Array) -> Array:
        return combine_rows(xp, how, data, ids, _count_sorted(xp, data, ids), start, in_order=True)

    return kernel


def _sorted_extremum(how: str, sign: int) -> Rule:
    def kernel(xp: ArrayModule, data: Array, ids: Array) -> Array:
        count = _count_sorted(xp, data, ids)
        found = combine_rows(xp, how, data, ids, count, extreme(data.dtype, sign), in_order=True)
        found[xp.flatnonzero(segment_sizes(xp, data, ids, count) == 0)] = 0
        return found

    return kernel


def _sorted(type: str, kernel: Rule, accepted: DTypes, gradient: Rule) -> Op:
    inputs = {"data": DATA, "segment_ids": INDEX}
    return Op(type, kernel, inputs, accepted, sorted_shape, gradient=[gradient])


SEGMENT_SUM = _sorted("SegmentSum", _sorted_total("add", 0), NUMBERS, _sum_gradient)


@export("math.segment_sum", v1=["segment_sum", "math.segment_sum"])
def segment_sum(data: TensorLike, segment_ids: TensorLike, name: Name = None) -> Tensor:
    """The sum of each segment. The ids must be sorted, and one that is skipped gives 0.

    >>> print(tf.math.segment_sum([2, 3, 5, 8], [0, 0, 2, 2]))
    tf.Tensor([ 5  0 13], shape=(3,), dtype=int32)
    """
    return apply(SEGMENT_SUM, data, segment_ids, name=name)


SEGMENT_PROD = _sorted("SegmentProd", _sorted_total("multiply", 1), NUMBERS, holomorphic(_product_gradient))


@export("math.segment_prod", v1=["segment_prod", "math.segment_prod"])
def segment_prod(data: TensorLike, segment_ids: TensorLike, name: Name = None) -> Tensor:
    """The product of each segment. The ids must be sorted, and one that is skipped gives 1.

    >>> print(tf.math.segment_prod([2, 3, 5, 8], [0, 0, 2, 2]))
    tf.Tensor([ 6  1 40], shape=(3,), dtype=int32)
    """
    return apply(SEGMENT_PROD, data, segment_ids, name=name)


SEGMENT_MIN = _sorted("SegmentMin", _sorted_extremum("minimum", 1), REALS, _extremum_gradient)


@export("math.segment_min", v1=["segment_min", "math.segment_min"])
def segment_min(data: TensorLike, segment_ids: TensorLike, name: Name = None) -> Tensor:
    """The smallest of each segment. The ids must be sorted, and one that is skipped gives 0.

    >>> print(tf.math.segment_min([2, 3, 5, 8], [0, 0, 2, 2]))
    tf.Tensor([2 0 5], shape=(3,), dtype=int32)
    """
    return apply(SEGMENT_MIN, data, segment_ids, name=name)


SEGMENT_MAX = _sorted("SegmentMax", _sorted_extremum("maximum", -1), REALS, _extremum_gradient)


@export("math.segment_max", v1=["segment_max", "math.segment_max"])
def segment_max(data: TensorLike, segment_ids: TensorLike, name: Name = None) -> Tensor:
    """The largest of each segment. The ids must be sorted, and one that is skipped gives 0.

    >>> print(tf.math.segment_max([2, 3, 5, 8], [0, 0, 2, 2]))
    tf.Tensor([3 0 8], shape=(3,), dtype=int32)
    """
    return apply(SEGMENT_MAX, data, segment_ids, name=name)


def _sorted_mean(xp: ArrayModule, data: Array, ids: Array) -> Array:
    totals = SEGMENT_SUM.kernel(xp, data, ids)
    sizes = segment_sizes(xp, data, ids, len(totals))
    several = xp.flatnonzero(sizes > 1)
    sums, sizes = totals[several], sizes[several].astype(data.dtype)
    totals[several] = (
        division.truncated_quotient(xp, sums, sizes) if data.dtype.kind in "iu" else sums / sizes
    )
    return totals


def _mean_gradient(g: Tensor, y: Tensor, data: Tensor, ids: Tensor) -> Tensor:
    return _per_row(division.divide_no_nan(g, summed_like(creation.ones_like(data), ids, g)), ids)


SEGMENT_MEAN = _sorted("SegmentMean", _sorted_mean, NUMBERS, _mean_gradient)


@export("math.segment_mean", v1=["segment_mean", "math.segment_mean"])
def segment_mean(data: TensorLike, segment_ids: TensorLike, name: Name = None) -> Tensor:
    """The mean of each segment, rounded towards zero for integers. The ids must be sorted.

    >>> print(tf.math.segment_mean([2, 3, 5, 8], [0, 0, 2, 2]))
    tf.Tensor([2 0 6], shape=(3,), dtype=int32)
    """
    return apply(SEGMENT_MEAN, data, segment_ids, name=name)


def _unsorted_shape(data: Dims, ids: Dims, count: Size, _start: Any) -> Dims:
    """The leading axes, which the ids cover, become one of size `num_segments`. The others stay."""
    dims.sizes([count])
    if data is None or ids is None:
        return None
    phrase = f"data.shape = {dims.show(data)} does not start with segment_ids.shape = {dims.show(ids)}"
    dims.merge(data[: len(ids)], ids, tr("Each row needs one id."), phrase)
    return (count, *data[len(ids) :])


def _unsorted(type: str, how: str, accepted: DTypes, gradient: Rule) -> Op:
    def kernel(xp: ArrayModule, data: Array, ids: Array, count: int, _start: Any) -> Array:
        rows, flat = data.reshape(ids.size, *data.shape[ids.ndim :]), ids.reshape(-1)
        if ids.size and not 0 <= int(ids.min()) <= int(ids.max()) < count:
            if (place := first_true(xp, ids >= count)) is not None:
                raise Refusal(
                    f"segment_ids{dims.show(place)} = {int(ids[place])} is out of range [0, {count})",
                    tr("num_segments must be greater than the largest id."),
                )
            kept = flat >= 0
            rows, flat = rows[kept], flat[kept]
        return combine_rows(xp, how, rows, flat, count, _start)

    inputs = {"data": DATA, "segment_ids": WIDE_INDEX, "num_segments": INT}
    return Op(type, kernel, inputs, accepted, _unsorted_shape, gradient=[gradient])


def _limit(dtype: DType, which: str) -> Any:
    return None if dtype not in REALS else (int if dtype.is_integer else float)(getattr(dtype, which))


UNSORTED_SUM = _unsorted("UnsortedSegmentSum", "add", NUMBERS, _sum_gradient)


@export("math.unsorted_segment_sum", v1=["unsorted_segment_sum", "math.unsorted_segment_sum"])
@overloadable
def unsorted_segment_sum(
    data: TensorLike, segment_ids: TensorLike, num_segments: TensorLike, name: Name = None
) -> Tensor:
    """The sum of each segment, with ids in any order. A row with a negative id is dropped.

    >>> print(tf.math.unsorted_segment_sum([2, 3, 5], [1, 0, 1], num_segments=3))
    tf.Tensor([3 7 0], shape=(3,), dtype=int32)
    """
    return apply(UNSORTED_SUM, data, segment_ids, num_segments, name=name, _start=0)


UNSORTED_PROD = _unsorted("UnsortedSegmentProd", "multiply", NUMBERS, holomorphic(_product_gradient))


@export("math.unsorted_segment_prod", v1=["unsorted_segment_prod", "math.unsorted_segment_prod"], since="1.7")
@overloadable
def unsorted_segment_prod(
    data: TensorLike, segment_ids: TensorLike, num_segments: TensorLike, name: Name = None
) -> Tensor:
    """The product of each segment, with ids in any order. An empty segment gives 1.

    >>> print(tf.math.unsorted_segment_prod([2, 3, 5], [1, 0, 1], num_segments=3))
    tf.Tensor([ 3 10  1], shape=(3,), dtype=int32)
    """
    return apply(UNSORTED_PROD, data, segment_ids, num_segments, name=name, _start=1)


UNSORTED_MIN = _unsorted("UnsortedSegmentMin", "minimum", REALS, _extremum_gradient)


@export("math.unsorted_segment_min", v1=["unsorted_segment_min", "math.unsorted_segment_min"], since="1.7")
@overloadable
def unsorted_segment_min(
    data: TensorLike, segment_ids: TensorLike, num_segments: TensorLike, name: Name = None
) -> Tensor:
    """The smallest of each segment, with ids in any order. An empty one gives the dtype's largest value.

    >>> print(tf.math.unsorted_segment_min([2, 3, 5], [1, 0, 1], num_segments=3))
    tf.Tensor([         3          2 2147483647], shape=(3,), dtype=int32)
    """
    data = convert_to_tensor(data)
    return apply(UNSORTED_MIN, data, segment_ids, num_segments, name=name, _start=_limit(data.dtype, "max"))


UNSORTED_MAX = _unsorted("UnsortedSegmentMax", "maximum", REALS, _extremum_gradient)


@export("math.unsorted_segment_max", v1=["unsorted_segment_max", "math.unsorted_segment_max"], since="1.6")
@overloadable
def unsorted_segment_max(
    data: TensorLike, segment_ids: TensorLike, num_segments: TensorLike, name: Name = None
) -> Tensor:
    """The largest of each segment, with ids in any order. An empty one gives the dtype's lowest value.

    >>> print(tf.math.unsorted_segment_max([2, 3, 5], [1, 0, 1], num_segments=3))
    tf.Tensor([          3           5 -2147483648], shape=(3,), dtype=int32)
    """
    data = convert_to_tensor(data)
    return apply(UNSORTED_MAX, data, segment_ids, num_segments, name=name, _start=_limit(data.dtype, "min"))


def _unsorted_sizes(data: Tensor, ids: Tensor, num_segments: TensorLike) -> Tensor:
    return arithmetic.maximum(unsorted_segment_sum(creation.ones_like(data), ids, num_segments), 1)


@export(
    "math.unsorted_segment_mean",
    v1=["unsorted_segment_mean", "math.unsorted_segment_mean"],
    since="1.8",
    shape=_unsorted_shape,
)
@overloadable
def unsorted_segment_mean(
    data: TensorLike, segment_ids: TensorLike, num_segments: TensorLike, name: Name = None
) -> Tensor:
    """The mean of each segment, and 0 for an empty one. Unlike in `segment_mean`, integers give floats.

    >>> print(tf.math.unsorted_segment_mean([1.0, 2.0, 5.0], [1, 0, 1], num_segments=3))
    tf.Tensor([2. 3. 0.], shape=(3,), dtype=float32)
    """
    with op_scope(name, "UnsortedSegmentMean", data, segment_ids):
        data, ids = convert_to_tensor(data), convert_to_tensor(segment_ids)
        return unsorted_segment_sum(data, ids, num_segments) / _unsorted_sizes(data, ids, num_segments)


@export(
    "math.unsorted_segment_sqrt_n",
    v1=["unsorted_segment_sqrt_n", "math.unsorted_segment_sqrt_n"],
    since="1.7",
    shape=_unsorted_shape,
)
@overloadable
def unsorted_segment_sqrt_n(
    data: TensorLike, segment_ids: TensorLike, num_segments: TensorLike, name: Name = None
) -> Tensor:
    """The sum of each segment, divided by the square root of its number of rows.

    >>> print(tf.math.unsorted_segment_sqrt_n([1.0, 1.0, 1.0, 1.0], [0, 0, 0, 0], num_segments=1))
    tf.Tensor([2.], shape=(1,), dtype=float32)
    """
    with op_scope(name, "UnsortedSegmentSqrtN", data, segment_ids):
        data, ids = convert_to_tensor(data), convert_to_tensor(segment_ids)
        sizes = _unsorted_sizes(data, ids, num_segments)
        return unsorted_segment_sum(data, ids, num_segments) / elementary.sqrt(sizes)
