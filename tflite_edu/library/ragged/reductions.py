"""Reductions. Each is a segment op: along axis 1 the rows are the segments, and along axis 0 the columns."""

from collections.abc import Callable
from functools import partial
from typing import Any

from tflite_edu.core.errors import unsupported
from tflite_edu.core.values import composite, dtypes
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.library.ragged.checks import after
from tflite_edu.library.ragged.partition import Count, RowPartition, largest, spans
from tflite_edu.library.ragged.ragged_tensor import RaggedTensor
from tflite_edu.library.ragged.structure import (
    Value,
    as_ragged,
    as_value,
    axes_in,
    axis_in,
    coordinates,
    in_rows,
    loosened,
    ragged_form,
    rank_of,
    splits_dtype,
)
from tflite_edu.locale import tr
from tflite_edu.ops.array.creation import ones_like
from tflite_edu.ops.array.indexing import gather, gather_nd
from tflite_edu.ops.array.reshaping import expand_dims, reshape
from tflite_edu.ops.math import counting, reductions, scans, segments, statistics
from tflite_edu.ops.math.arithmetic import maximum, square
from tflite_edu.ops.math.casting import cast
from tflite_edu.ops.math.elementary import exp, sqrt
from tflite_edu.ops.nn import activations
from tflite_edu.ops.strings import joining

Reduction = Callable[..., Any]


def _by_segment(combine: Reduction, data: Value, ids: Value, count: Count) -> Value:
    """Combine the rows that share an id, element by element. Each result is as long as its longest row."""
    if not isinstance(data, RaggedTensor) and not isinstance(ids, RaggedTensor):
        return combine(data, ids, count)
    dtype = splits_dtype(data, ids)
    data = as_ragged(data, dtype)
    if rank_of(ids) > 1:
        ids = as_ragged(ids, dtype)
        rows = data._rows.merged(ids._rows, tr("The ids must have the same rows as the data."))
        return _by_segment(combine, data.values, after(rows.splits, ids.values), count)
    lengths = data._rows.lengths()
    rows = RowPartition.from_lengths(maximum(segments.unsorted_segment_max(lengths, ids, count), 0))
    places = spans(gather(rows.starts(), ids), lengths)
    return in_rows(_by_segment(combine, data.values, places, rows.splits[-1]), rows)


def _along(plain: Reduction, combine: Reduction, x: Value, axis: int) -> Value:
    if not isinstance(x, RaggedTensor):
        return plain(x, axis)
    rows = x._rows
    if axis > 1:
        return x.with_values(_along(plain, combine, x.values, axis - 1))
    ids, count = (rows.ids(), rows.count()) if axis else (rows.columns(), largest(rows.lengths()))
    return _by_segment(combine, x.values, ids, count)


def _reduced(plain: Reduction, combine: Reduction, x: Value, axis: Any, keepdims: bool) -> Value:
    if axis is None:
        result = plain(composite.elements(x))
        return reshape(result, [1] * rank_of(x)) if keepdims else result
    for each in axes_in(x, axis):
        x = _along(plain, combine, x, each)
        x = expand_dims(x, each) if keepdims else x
    return x


_sum = partial(_reduced, reductions.reduce_sum, segments.unsorted_segment_sum)
_prod = partial(_reduced, reductions.reduce_prod, segments.unsorted_segment_prod)
_max = partial(_reduced, reductions.reduce_max, segments.unsorted_segment_max)
_min = partial(_reduced, reductions.reduce_min, segments.unsorted_segment_min)


def _mean(x: Value, axis: Any, keepdims: bool) -> Value:
    """Each sum is divided by the number of elements that went into it. An empty row gives NaN."""
    return loosened(_sum(x, axis, keepdims) / _sum(ones_like(x), axis, keepdims))


def _variance(x: Value, axis: Any, keepdims: bool) -> Value:
    if x.dtype.is_complex:
        raise ValueError(
            "reduce_variance is not supported for RaggedTensors with complex dtypes.\n"
            + tr("Add the variances of the real and the imaginary parts.")
        )
    return maximum(_mean(square(x), axis, keepdims) - square(_mean(x, axis, keepdims)), 0)


def _on_booleans(reduction: Reduction) -> Reduction:
    return lambda x, axis, keepdims: cast(reduction(cast(x, dtypes.int32), axis, keepdims), dtypes.bool_)


def _reduces_by(function: Reduction, reduction: Reduction) -> None:
    @ragged_form(function)
    def reduce(input_tensor: Any, axis: Any = None, keepdims: bool = False, name: Name = None) -> Value:
        return reduction(as_value(input_tensor), axis, keepdims)


_reduces_by(reductions.reduce_sum, _sum)
_reduces_by(reductions.reduce_prod, _prod)
_reduces_by(reductions.reduce_max, _max)
_reduces_by(reductions.reduce_min, _min)
_reduces_by(reductions.reduce_mean, _mean)
_reduces_by(reductions.reduce_all, _on_booleans(_prod))
_reduces_by(reductions.reduce_any, _on_booleans(_sum))
_reduces_by(statistics.reduce_variance, _variance)
_reduces_by(statistics.reduce_std, lambda *arguments: sqrt(_variance(*arguments)))


@ragged_form(joining.reduce_join)
def reduce_join(
    inputs: Any, axis: Any = None, keepdims: bool = False, separator: str = "", name: Name = None
) -> Value:
    plain = partial(joining.reduce_join, separator=separator)
    combine = partial(joining.unsorted_segment_join, separator=separator)
    return _reduced(plain, combine, as_value(inputs), axis, keepdims)


def _segments_by(function: Reduction, divisor: Reduction | None = None) -> None:
    @ragged_form(function)
    def segment(data: Any, segment_ids: Any, num_segments: TensorLike, name: Name = None) -> Value:
        data, ids = as_value(data), as_value(segment_ids)
        if divisor is None:
            return _by_segment(function, data, ids, num_segments)
        total, count = (segments.unsorted_segment_sum(x, ids, num_segments) for x in (data, ones_like(data)))
        return total / divisor(count)


_segments_by(segments.unsorted_segment_sum)
_segments_by(segments.unsorted_segment_prod)
_segments_by(segments.unsorted_segment_max)
_segments_by(segments.unsorted_segment_min)
_segments_by(segments.unsorted_segment_mean, lambda count: count)
_segments_by(segments.unsorted_segment_sqrt_n, sqrt)


@ragged_form(scans.cumsum)
def cumsum(
    x: RaggedTensor, axis: Any = 0, exclusive: bool = False, reverse: bool = False, name: Name = None
) -> Value:
    """Padding with zeros changes no sum."""
    if (axis := axis_in(x, axis)) > x.ragged_rank:
        return x.with_flat_values(scans.cumsum(x.flat_values, axis - x.ragged_rank, exclusive, reverse))
    padded = scans.cumsum(x.to_tensor(), axis, exclusive, reverse)
    sums = x.with_flat_values(gather_nd(padded, coordinates(x)))
    return sums if axis == x.ragged_rank else loosened(sums)


@ragged_form(activations.softmax)
def softmax(logits: RaggedTensor, axis: int | None = None, name: Name = None) -> Value:
    axis = -1 if axis is None else axis
    powers = exp(logits - _max(logits, axis, True))
    return powers / _sum(powers, axis, True)


@ragged_form(counting.bincount)
def bincount(
    arr: Any,
    weights: Any = None,
    minlength: TensorLike = None,
    maxlength: TensorLike = None,
    dtype: Any = dtypes.int32,
    name: Name = None,
    axis: int | None = None,
    binary_output: bool = False,
) -> Tensor:
    unsupported("tf.math.bincount (of a ragged tensor)", axis=axis or None)
    arr, weights = composite.elements(arr), composite.elements(weights)
    return counting.bincount(arr, weights, minlength, maxlength, dtype, binary_output=binary_output)
