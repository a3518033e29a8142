"""Elementwise ops and broadcasting. Once the inputs have the same rows, the op gets the flat values."""

import inspect
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

from tflite_edu.core.dispatch.overloads import each_element, overload
from tflite_edu.core.errors import InvalidArgumentError
from tflite_edu.core.exports import export
from tflite_edu.core.values import composite, nest
from tflite_edu.core.values.dtypes import DType
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.library.ragged.partition import RowPartition, spans
from tflite_edu.library.ragged.ragged_tensor import RaggedTensor
from tflite_edu.library.ragged.structure import (
    Value,
    as_ragged,
    as_value,
    as_values,
    in_rows,
    ragged_form,
    rank_of,
    splits_dtype,
    take,
)
from tflite_edu.locale import N_, tr
from tflite_edu.ops.array import creation, selection, strings as numbers_as_text
from tflite_edu.ops.array.reshaping import expand_dims
from tflite_edu.ops.math import arithmetic, bitwise, clipping, complex_numbers, division, logic, zero_safe
from tflite_edu.ops.math.casting import cast
from tflite_edu.ops.nn import activations, layers, losses
from tflite_edu.ops.strings import editing, joining, patterns

_NO_BROADCAST = N_(
    "Unable to broadcast: ragged rows must have equal lengths. Only a plain axis of size 1 is repeated."
)


@overload(each_element, RaggedTensor)
def _each_element(function: Callable[..., Any], *inputs: Any) -> Value:
    return broadcast(function, as_values(inputs))


def broadcast(function: Callable[..., Any], inputs: Sequence[Value]) -> Value:
    """Line the inputs up from the right, as for plain tensors, and apply an elementwise function."""
    dtype = splits_dtype(*inputs)
    with_axes = [x for x in inputs if x._dims != ()]
    if len(with_axes) == 1:
        return with_axes[0].with_flat_values(function(*map(composite.elements, inputs)))
    # With one more axis in front, all have one row, and axis 0 needs no rule of its own.
    rank = max(map(rank_of, inputs)) + 1
    padded = [x if x._dims == () else reduce(expand_dims, [0] * (rank - rank_of(x)), x) for x in inputs]
    return _row_by_row(function, padded, dtype).values


def _row_by_row(function: Callable[..., Any], inputs: Sequence[Value], dtype: DType) -> Value:
    """The inputs have one rank and one number of rows. Scalars are the exception, and stay as they are."""
    if not any(isinstance(x, RaggedTensor) for x in inputs):
        return function(*inputs)
    inputs = [x if x._dims == () else as_ragged(x, dtype) for x in inputs]
    rows = reduce(_common_rows, (x._rows for x in inputs if x._dims != ()))
    values = [x if x._dims == () else _stretched(x, rows) for x in inputs]
    return in_rows(_row_by_row(function, values, dtype), rows)


def _may_stretch(rows: RowPartition) -> bool:
    """Whether only the running graph can tell if this is a plain axis of size 1."""
    return isinstance(rows.uniform, Tensor)


def _common_rows(a: RowPartition, b: RowPartition) -> RowPartition:
    if 1 in (a.static_length, b.static_length):
        return b if a.static_length == 1 else a
    if _may_stretch(a) or _may_stretch(b):
        a, b = _unless_single(a, b), _unless_single(b, a)
    return a.merged(b, tr(_NO_BROADCAST))


def _unless_single(rows: RowPartition, other: RowPartition) -> RowPartition:
    """`rows`, but `other` if it turns out that `rows` is a plain axis of size 1."""
    if not _may_stretch(rows):
        return rows
    is_single = logic.equal(rows.uniform, 1)
    uniform = None if other.uniform is None else selection.where(is_single, other.uniform, rows.uniform)
    return RowPartition(selection.where(is_single, other.splits, rows.splits), uniform)


def _stretched(x: RaggedTensor, rows: RowPartition) -> Value:
    """The values of `x`, once its rows are as long as `rows`."""
    if x._rows.static_length == 1 and rows.static_length != 1:
        return take(x.values, rows.ids())
    if _may_stretch(x._rows):
        step = cast(logic.not_equal(x._rows.uniform, 1), rows.dtype)
        return take(x.values, spans(x._rows.starts(), rows.lengths(), step))
    return x.values


def _on_flat_values(function: Callable[..., Any], data: list[str]) -> Callable[..., Any]:
    signature, plain = inspect.signature(function), inspect.unwrap(function)

    def form(*args: Any, **kwargs: Any) -> Value:
        given = signature.bind(*args, **kwargs).arguments
        inputs = [given[parameter] for parameter in data]
        return each_element(lambda *flat: plain(**(given | dict(zip(data, flat)))), *inputs)

    return form


def is_elementwise(data: str, *functions: Callable[..., Any]) -> None:
    """Give ops their ragged forms. `data` names the parameters whose elements they all treat alike."""
    for function in functions:
        overload(function, RaggedTensor)(_on_flat_values(function, data.split()))


# These do more than apply one elementwise `Op`, so each has to be named.
is_elementwise("x y", arithmetic.add, zero_safe.multiply_no_nan)
is_elementwise("x y", division.truediv, division.divide, division.div, division.divide_no_nan)
is_elementwise("x", arithmetic.scalar_mul, complex_numbers.conj, zero_safe.reciprocal_no_nan)
is_elementwise("input", creation.zeros_like, creation.ones_like, bitwise.bitcast)
is_elementwise("input", complex_numbers.real, complex_numbers.imag, complex_numbers.angle)
is_elementwise("input", numbers_as_text.as_string, numbers_as_text.to_number)
is_elementwise("input", editing.substr, patterns.regex_full_match, patterns.regex_replace)
is_elementwise("features", activations.leaky_relu, activations.selu)
is_elementwise("t", clipping.clip_by_value)
is_elementwise("value", clipping.saturate_cast)
is_elementwise("real imag", complex_numbers.complex)
is_elementwise("labels logits", losses.sigmoid_cross_entropy_with_logits)


@overload(logic.equality_operator, RaggedTensor)
def _equality_operator(x: Any, y: Any, wants_equal: bool) -> Any:
    """As in TensorFlow, values that cannot be compared element by element are simply not equal."""
    try:
        return (logic.equal if wants_equal else logic.not_equal)(x, y)
    except (InvalidArgumentError, ValueError):
        return not wants_equal


@ragged_form(selection.where)
def where(condition: Any, x: Any = None, y: Any = None, name: Name = None) -> Value:
    if x is None or y is None:
        return selection.where_v1(condition, x, y)
    return broadcast(selection.where, [as_value(condition), *as_values([x, y])])


@ragged_form(arithmetic.add_n)
def add_n(inputs: Sequence[Any], name: Name = None) -> Value:
    return map_flat_values(arithmetic.add_n, inputs)


@ragged_form(joining.join)
def join(inputs: Sequence[Any], separator: str = "", name: Name = None) -> Value:
    return map_flat_values(joining.join, inputs, separator)


@ragged_form(layers.dropout)
def dropout(
    x: RaggedTensor, rate: TensorLike, noise_shape: Any = None, seed: int | None = None, name: Name = None
) -> Value:
    if noise_shape is not None:
        raise ValueError(
            "noise_shape is not supported for RaggedTensor x\n" + tr("Each element is dropped on its own.")
        )
    return x.with_flat_values(layers.dropout(x.flat_values, rate, seed=seed))


@export("ragged.map_flat_values")
def map_flat_values(op: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """Call `op` with the flat values in place of each ragged argument, and cut its result into the same rows.

    >>> print(tf.ragged.map_flat_values(tf.cumsum, tf.ragged.constant([[1, 2], [], [3]])))
    <tf.RaggedTensor [[1, 3], [], [6]]>
    """
    found = [leaf for leaf in nest.flatten([args, kwargs]) if isinstance(leaf, RaggedTensor)]
    if not found:
        return op(*args, **kwargs)
    if len({x.ragged_rank for x in found}) > 1:
        raise ValueError(
            "All ragged inputs must have the same ragged_rank.\n" + tr("Their flat values must line up.")
        )
    counts = {x.flat_values._dims[0] for x in found if x.flat_values._dims} - {None}
    if len(counts) > 1:
        raise ValueError(
            "Input RaggedTensors' flat_values must all have the same outer-dimension size.\n"
            + tr("They must have the same rows. Nothing is broadcast here.")
        )
    why = tr("All the ragged inputs must have the same rows.")
    partitions = [
        reduce(lambda a, b: a.merged(b, why), level) for level in zip(*(x._partitions for x in found))
    ]
    args, kwargs = nest.map_leaves(composite.elements, [args, kwargs])
    result = as_value(op(*args, **kwargs))
    if result._dims == () or (result._dims and len(counts | {result._dims[0]} - {None}) > 1):
        raise ValueError(
            "tf.ragged.map_flat_values requires that the output of `op` have the same outer-dimension "
            "size as flat_values of any ragged inputs.\n"
            + tr("It gave the shape {} for {}.", result.shape, found[0].flat_values.shape)
        )
    return in_rows(result, *partitions)
