"""`x[...]`, `tf.slice` and `tf.strided_slice`."""

import builtins
from collections.abc import Sequence
from typing import Any

import numpy as np

from tflite_edu.core.context import executing_eagerly, state
from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.errors import Refusal, quoted, unsupported
from tflite_edu.core.exports import export, export_constant
from tflite_edu.core.graph.constant_folding import by_moving_elements, partial_value
from tflite_edu.core.graph.graph import Operation
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.primitives.op import DATA, INTS, Op, Role
from tflite_edu.core.values import dims, dtypes
from tflite_edu.core.values.dims import Dims, Size
from tflite_edu.core.values.dtypes import INDICES
from tflite_edu.core.values.operators import Operand
from tflite_edu.core.values.shapes import Dimension
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.locale import tr
from tflite_edu.ops.array import broadcasting, indexing, measuring, reshaping
from tflite_edu.ops.common.gradient_tools import positions, traced_back

NEWAXIS = None
export_constant(__name__, "NEWAXIS", "newaxis")

# A key such as [i, 1:n] is kept as a template, with this mark wherever a tensor stood. Those tensors
# become inputs of the op. For the static shape, the mark stays wherever the tensor's value is unknown.
_TENSOR = "tensor"
_PLAIN = {int, type(None), type(...)}


def _filled_in(template: tuple[Any, ...], numbers: Sequence[Size]) -> tuple[Any, ...]:
    if not numbers:
        return template
    supply = iter(numbers)

    def fill(part: Any) -> Any:
        if isinstance(part, builtins.slice):
            return builtins.slice(fill(part.start), fill(part.stop), fill(part.step))
        return part if part is not _TENSOR or (number := next(supply)) is None else number

    return tuple(map(fill, template))


def _sliced_shape(x: Dims, *numbers: Size, _key: tuple[Any, ...]) -> Dims:
    """As in NumPy: an integer removes its axis, a slice shortens it, and tf.newaxis adds one."""
    key = _filled_in(_key, numbers)
    if key.count(...) > 1:
        raise Refusal("Multiple ellipses in slice spec not allowed", tr("One ... covers all unnamed axes."))
    if x is None:
        return None
    named = sum(part is not None and part is not ... for part in key)
    if named > len(x):
        raise Refusal(
            f"Index out of range using input dim {len(x)}; input has only {len(x)} dims",
            tr("The shape is {}, but there are {} indices.", x, named),
        )
    result: list[Size] = []
    axis = 0
    for part in key if ... in key else (*key, ...):
        if part is None:
            result.append(1)
        elif part is ...:
            result += x[axis : axis + len(x) - named]
            axis += len(x) - named
        else:
            result += _sliced_axis(part, x[axis], axis)
            axis += 1
    return tuple(result)


def _sliced_axis(part: Any, size: Size, axis: int) -> list[Size]:
    if isinstance(part, builtins.slice):
        if part.step == 0:
            raise Refusal(f"strides[{axis}] must be non-zero", tr("A slice cannot step by 0."))
        unknown = size is None or _TENSOR in (part.start, part.stop, part.step)
        return [None if unknown else dims.range_size(range(size or 0)[part])]
    if size is not None and part is not _TENSOR and not -size <= part < size:
        raise Refusal(
            f"slice index {part} of dimension {axis} out of bounds.",
            tr("Axis {} has size {}, and indices count from 0.", axis, size),
        )
    return []


def _strided_slice(xp: ArrayModule, x: Array, *numbers: int, _key: tuple[Any, ...]) -> Array:
    key = _filled_in(_key, numbers)
    return x[key if ... in key else (*key, ...)]  # With the ... even one element stays an array.


def _foresee_slice(node: Operation, known: list[Any]) -> Any:
    if node.outputs[0]._dims == () and not state.runtime.release.is_v2:
        return None  # 1.x does not see that tf.shape(x)[1] is known while tf.shape(x)[0] is not.
    return by_moving_elements(node, known)


STRIDED_SLICE: Op = Op(
    "StridedSlice",
    _strided_slice,
    {"input": DATA, "index": Role(INDICES, ranks=(0,), many=True)},
    shape=_sliced_shape,
    gradient=[traced_back(lambda *inputs, _key: apply(STRIDED_SLICE, *inputs, _key=_key))],
    foresee=_foresee_slice,
    checks_itself=True,
    moves_only=True,
)


def _is_whole_number(part: Any) -> bool:
    if isinstance(part, np.ndarray):
        return part.ndim == 0 and part.dtype.kind in "iu"
    return isinstance(part, int | np.integer | Dimension)


def _marked(part: Any, tensors: list[Any]) -> Any:
    """One part of a key, as the template keeps it. Its tensors are added to the list."""
    if type(part) in _PLAIN:
        return part
    if isinstance(part, builtins.slice):
        if {type(part.start), type(part.stop), type(part.step)} <= _PLAIN:
            return part
        return builtins.slice(*(_marked(each, tensors) for each in (part.start, part.stop, part.step)))
    if isinstance(part, Operand) and part.dtype.base_dtype in INDICES and not part._dims:
        tensors.append(part)
        return _TENSOR
    if _is_whole_number(part):
        return int(part)
    raise TypeError(
        "Only integers, slices (`:`), ellipsis (`...`), tf.newaxis (`None`) and scalar "
        f"tf.int32/tf.int64 tensors are valid indices, got {quoted(part)}\n"
        + tr("To pick several places, use tf.gather or tf.gather_nd.")
    )


def getitem(x: TensorLike, key: Any, name: Name = "strided_slice") -> Tensor:
    if isinstance(key, bool) or (hasattr(key, "dtype") and dtypes.bool_ == key.dtype):
        return indexing.boolean_mask(x, key)
    tensors: list[Any] = []
    template = tuple([_marked(part, tensors) for part in (key if isinstance(key, (tuple, list)) else [key])])
    return apply(STRIDED_SLICE, x, *tensors, name=name, _key=template)


def flat_updates(x: TensorLike, key: Any, value: TensorLike) -> tuple[Tensor, Tensor]:
    """The addresses of `x[key]` in the flattened `x`, and the element of `value` for each."""
    x = convert_to_tensor(x)
    places = positions(x)[key]
    values = broadcasting.broadcast_to(convert_to_tensor(value, x.dtype), measuring.shape(places))
    return reshaping.reshape(places, [-1, 1]), reshaping.reshape(values, [-1])


def _slice_shape(x: Dims, begin: list[Size] | None, sizes: list[Size] | None) -> Dims:
    """The sizes that are asked for, where -1 means up to the end."""
    why = tr("The shape is {}, `begin` is {} and `size` is {}.", dims.show(x), begin, sizes)
    for given in (begin, sizes):
        if given is not None:
            x = dims.merge(x, dims.unknown(len(given)), tr("{} Each needs an entry for each axis.", why))
    if x is None:
        return None
    result = []
    for axis, (whole, start, size) in enumerate(zip(x, begin or [None] * len(x), sizes or [None] * len(x))):
        if size == -1:
            size = None if whole is None or start is None else whole - start
        if (start or 0) < 0 or (size or 0) < 0 or (whole is not None and (start or 0) + (size or 0) > whole):
            raise Refusal(
                f"Expected begin[{axis}] and size[{axis}] in [0, {whole}]", tr("{} It must fit.", why)
            )
        result.append(size)
    return tuple(result)


def _slice(xp: ArrayModule, x: Array, begin: list[int], sizes: list[int]) -> Array:
    return x[(*(builtins.slice(b, None if n == -1 else b + n) for b, n in zip(begin, sizes)), ...)]


SLICE = Op(
    "Slice",
    _slice,
    {"input": DATA, "begin": INTS, "size": INTS},
    shape=_slice_shape,
    gradient=[traced_back(lambda x, begin, sizes: slice(x, begin, sizes))],
    moves_only=True,
)


@export("slice")
def slice(input_: TensorLike, begin: TensorLike, size: TensorLike, name: Name = None) -> Tensor:
    """Cut out a block, given its first corner and its size (not its end).

    >>> print(tf.slice([[1, 2, 3], [4, 5, 6]], begin=[0, 1], size=[-1, 2]))
    tf.Tensor(
    [[2 3]
     [5 6]], shape=(2, 2), dtype=int32)
    """
    return apply(SLICE, input_, begin, size, name=name)


def _bad_bounds(why: str) -> Exception:
    refusal = Refusal("Expected begin, end, and strides to be 1D equal size tensors", why)
    return refusal.while_running(STRIDED_SLICE.type) if executing_eagerly() else ValueError(str(refusal))


def _entries(vector: TensorLike, argument: str) -> list[Any]:
    """Each entry as a Python number if it is known, and else as a tensor."""
    vector = convert_to_tensor(vector, name=argument)
    if (known := partial_value(vector)) is None or known.ndim != 1:
        raise _bad_bounds(
            tr("`{}` has shape {}. Give a vector whose length is known.", argument, vector.shape)
        )
    return [vector[i] if number is None else number for i, number in enumerate(known.tolist())]


@export("strided_slice", shape=_sliced_shape)
def strided_slice(
    input_: TensorLike,
    begin: TensorLike,
    end: TensorLike,
    strides: TensorLike = None,
    begin_mask: int = 0,
    end_mask: int = 0,
    ellipsis_mask: int = 0,
    new_axis_mask: int = 0,
    shrink_axis_mask: int = 0,
    var: object = None,
    name: Name = None,
) -> Tensor:
    """`x[begin[0]:end[0]:strides[0], ...]`, written as a call.

    Bit `i` of a mask changes entry `i` of the key: it leaves out its begin or its end, or makes it `...`,
    `tf.newaxis` or a single index.

    >>> print(tf.strided_slice([0, 1, 2, 3, 4, 5], begin=[1], end=[0], strides=[2], end_mask=1))
    tf.Tensor([1 3 5], shape=(3,), dtype=int32)
    """
    unsupported("tf.strided_slice", var=var is not None)

    def entry(bit: int, start: Any, stop: Any, step: Any) -> Any:
        if ellipsis_mask & bit:
            return ...
        if new_axis_mask & bit:
            return NEWAXIS
        if shrink_axis_mask & bit:
            return start
        return builtins.slice(None if begin_mask & bit else start, None if end_mask & bit else stop, step)

    with op_scope(name, "StridedSlice", input_, begin, end, strides) as name:
        starts, stops = _entries(begin, "begin"), _entries(end, "end")
        steps = [1] * len(starts) if strides is None else _entries(strides, "strides")
        if not len(starts) == len(stops) == len(steps):
            raise _bad_bounds(tr("Their lengths are {}, {} and {}.", len(starts), len(stops), len(steps)))
        key = [entry(1 << i, *parts) for i, parts in enumerate(zip(starts, stops, steps))]
        return getitem(input_, key, name)
