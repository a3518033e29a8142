"""From Python and NumPy data to an array of a TensorFlow dtype.

Python numbers take the dtype that is asked for, if they are of a kind that fits: 2 can be a float, but
2.0 cannot be an int. NumPy data is simply cast. Left to themselves, Python numbers become 32-bit.
"""

import reprlib
from itertools import chain
from typing import Any

import numpy as np

from tflite_edu.core.errors import out_of_memory
from tflite_edu.core.values import dtypes
from tflite_edu.core.values.composite import CompositeTensor
from tflite_edu.core.values.dtypes import DType
from tflite_edu.core.values.operators import Operand
from tflite_edu.core.values.shapes import Dimension, TensorShape
from tflite_edu.locale import tr

MAX_RANK = 64  # NumPy's limit.

_ROOMY = {float: dtypes.WIDE_FLOATS, int: dtypes.WIDE_FLOATS | dtypes.INDICES}
_SEQUENCES = (list, tuple, range, np.ndarray)
_KINDS: dict[str, Any] = {
    "bool": (bool, np.bool_),
    "int": (int, np.integer, Dimension),
    "float": (float, np.floating),
    "complex": (complex, np.complexfloating),
    "string": (str, bytes),
}
_FITS = {
    "bool": {"bool"},
    "signed": {"bool", "int"},
    "unsigned": {"bool", "int"},
    "float": {"bool", "int", "float"},
    "complex": {"bool", "int", "float", "complex"},
    "string": {"string"},
}


def holds_tensor(value: Any) -> bool:
    """Whether a nested list has a tensor or a variable anywhere in it."""
    level = value if isinstance(value, list | tuple) else [value]
    for _ in range(MAX_RANK + 1):
        types = set(map(type, level))
        if any(issubclass(each, Operand) for each in types):
            return True
        if not any(issubclass(each, list | tuple) for each in types):
            break
        lists = {id(part): part for part in level if isinstance(part, list | tuple)}  # One may hold itself.
        level = list(chain.from_iterable(lists.values()))
    return False


def to_array(value: Any, dtype: DType | None, eager: bool) -> np.ndarray:
    """A new array with the data of `value`. `eager` matters because TensorFlow has two converters."""
    if (array := _shortcut(value, dtype)) is not None:
        return array
    if isinstance(value, TensorShape):
        if not value.is_fully_defined():
            raise ValueError(
                f"Cannot convert a partially known TensorShape {value} to a Tensor.\n"
                + tr("tensor.shape is the static shape. For the sizes at run time, use tf.shape(tensor).")
            )
        return to_array(value.as_list(), dtype or dtypes.int32, eager)
    with np.errstate(all="ignore"):
        if hasattr(value, "__array__"):
            return _from_numpy(np.asarray(value), dtype)
        return _from_python(value, dtype, eager)


def _shortcut(value: Any, dtype: DType | None) -> np.ndarray | None:
    """The same result sooner, for a number or a list of ints that can neither overflow nor be refused."""
    if dtype is not None:
        fits = dtype in _ROOMY.get(type(value), ()) and -(2**31) < value < 2**31
        return np.array(value, dtype._numpy) if fits else None
    numbers = value if type(value) is list else [value]
    if numbers and all(type(each) is int and abs(each) < 2**31 for each in numbers):
        return np.array(value, np.int32)
    return None


def _from_numpy(array: np.ndarray, dtype: DType | None) -> np.ndarray:
    if dtype in (None, dtypes.string) and (dtype is dtypes.string or array.dtype.kind in "OSUT"):
        leaves = array.ravel().tolist()
        for leaf in leaves:
            if not isinstance(leaf, str | bytes):
                raise ValueError(
                    "Failed to convert a NumPy array to a Tensor (Unsupported object type "
                    f"{type(leaf).__name__}).\n"
                    + tr("The array must hold only numbers or only text. Try array.astype('float32').")
                )
        return _strings(leaves, array.shape)
    dtype = dtype or dtypes.of_array(array)
    if array.dtype.kind == "c" and not dtype.is_complex:
        array = array.real
    try:
        return array.astype(dtype._numpy)
    except MemoryError:
        raise out_of_memory(array.shape).while_running("Const") from None
    except (TypeError, ValueError) as error:
        raise ValueError(f"Failed to convert a NumPy array to a Tensor of {dtype.name}.\n{error}") from None


def _strings(leaves: list[Any], shape: tuple[int, ...]) -> np.ndarray:
    encoded = [leaf.encode() if isinstance(leaf, str) else bytes(leaf) for leaf in leaves]
    return np.array(encoded, object).reshape(shape)


def _from_python(value: Any, dtype: DType | None, eager: bool) -> np.ndarray:
    shape, leaves = _flatten(value, eager)
    kinds = {_kind(each) for each in set(map(type, leaves))}
    if None in kinds:
        raise _unsupported(value, next(leaf for leaf in leaves if _kind(type(leaf)) is None), dtype, eager)
    if "int" in kinds:
        leaves = [int(leaf) if isinstance(leaf, Dimension | np.integer) else leaf for leaf in leaves]
    if dtype is None:
        dtype = _infer(value, leaves, kinds, eager)
    elif not kinds <= _FITS[dtype._kind]:
        raise _does_not_fit(value, leaves, dtype, eager)

    if dtype is dtypes.string:
        return _strings(leaves, shape)
    try:
        if dtype.is_integer:  # Through 64 bits, so that a number too big for the dtype wraps round.
            widest = np.uint64 if dtype is dtypes.uint64 and min(leaves, default=0) >= 0 else np.int64
            return np.array(leaves, widest).astype(dtype._numpy).reshape(shape)
        return np.array(leaves, complex if dtype.is_complex else float).astype(dtype._numpy).reshape(shape)
    except OverflowError:
        raise ValueError(
            "Can't convert Python sequence with out-of-range integer to Tensor.\n"
            + tr("No integer dtype has more than 64 bits. Ask for a float dtype.")
        ) from None


def _flatten(value: Any, eager: bool) -> tuple[tuple[int, ...], list[Any]]:
    """The shape of a nested list, and its leaves."""
    shape: list[int] = []
    level = [value]
    while any(issubclass(each, (*_SEQUENCES, TensorShape)) for each in set(map(type, level))):
        level = [part[()] if isinstance(part, np.ndarray) and not part.ndim else part for part in level]
        lengths = {len(part) if isinstance(part, (*_SEQUENCES, TensorShape)) else None for part in level}
        if len(lengths) > 1:
            found = tr(" and ").join(
                sorted(tr("a scalar") if n is None else tr("length {}", n) for n in lengths)[:4]
            )
            phrase = "Can't convert non-rectangular Python sequence to Tensor."
            raise ValueError(
                f"{phrase if eager else f'Argument must be a dense tensor: {reprlib.repr(value)}'}\n"
                + tr("Along axis {} the rows differ: there is {}. Pad them to one length.", len(shape), found)
            )
        if (length := lengths.pop()) is None:
            break
        if not shape and _depth(value) > MAX_RANK or len(shape) == MAX_RANK:
            raise ValueError(
                "The list is nested too deeply.\n" + tr("A tensor here has at most {} axes.", MAX_RANK)
            )
        shape.append(length)
        level = list(chain.from_iterable(level))
    return tuple(shape), level


def _depth(value: Any) -> int:
    """Along the first items, and only a little past the limit, since a list may hold itself."""
    depth = 0
    while isinstance(value, list | tuple) and value and depth <= MAX_RANK:
        value, depth = value[0], depth + 1
    return depth


def _kind(python_type: type) -> str | None:
    if python_type.__name__ == "bfloat16":
        return "float"
    return next((kind for kind, types in _KINDS.items() if issubclass(python_type, types)), None)


def _infer(value: Any, leaves: list[Any], kinds: set[str | None], eager: bool) -> DType:
    if not leaves:
        return dtypes.float32
    first = _kind(type(leaves[0]))
    # The eager converter goes by the first element, and only lets floats overrule ints.
    clashes = (first == "bool" and len(kinds) > 1) or ("complex" in kinds and first != "complex")
    if (eager and clashes) or ("string" in kinds and len(kinds) > 1):
        why = tr(
            "{} mixes {}; a tensor has one dtype.",
            reprlib.repr(value),
            tr(" and ").join(sorted(map(str, kinds))),
        )
        if eager:
            raise ValueError(f"Can't convert Python sequence with mixed types to Tensor.\n{why}")
        raise TypeError(f"Failed to convert object of type {type(value)} to Tensor.\n{why}")
    if "complex" in kinds:
        return dtypes.complex128
    if "float" in kinds:
        return dtypes.of_array(leaves[0]) if eager and isinstance(leaves[0], np.generic) else dtypes.float32
    if "int" in kinds:
        return dtypes.int32 if -(2**31) <= min(leaves) <= max(leaves) < 2**31 else dtypes.int64
    return dtypes.string if "string" in kinds else dtypes.bool_


def _does_not_fit(value: Any, leaves: list[Any], dtype: DType, eager: bool) -> TypeError:
    leaf = next(leaf for leaf in leaves if _kind(type(leaf)) not in _FITS[dtype._kind])
    kind = type(leaf).__name__
    if eager:
        phrase = f"Cannot convert {reprlib.repr(value)} to EagerTensor of dtype {dtype._cpp_name}"
    else:
        phrase = f"Expected {dtype.name}, got {leaf!r} of type '{kind}' instead."
    fix = tr("Convert it yourself, with tf.cast.")
    if dtype.is_integer and _kind(type(leaf)) == "float":
        fix = tr("To compute in floats, cast the integers first, with tf.cast(..., tf.float32).")
    elif isinstance(leaf, str | bytes):
        fix = tr("tf.strings.to_number reads a number from text.")
    elif dtype is dtypes.string:
        fix = tr("tf.as_string writes a number as text.")
    return TypeError(
        f"{phrase}\n" + tr("{!r} is of type {}, and {} is needed here. {}", leaf, kind, dtype.name, fix)
    )


def _unsupported(value: Any, leaf: Any, dtype: DType | None, eager: bool) -> Exception:
    why = tr("A tensor holds numbers, booleans or text.")
    if leaf is None:
        why += tr(
            " If this None is an unknown size from .shape, use tf.shape(tensor)[axis], or -1 in a reshape."
        )
    elif isinstance(leaf, Operand):
        why = tr("tf.constant takes plain data. To join tensors into one, use tf.stack.")
    elif isinstance(leaf, CompositeTensor):
        why = tr(leaf._how_to_densify)
    if eager:
        return ValueError(
            f"Attempt to convert a value ({reprlib.repr(leaf)}) with an unsupported type ({type(leaf)}) "
            f"to a Tensor.\n{why}"
        )
    if value is None:
        return ValueError(f"None values not supported.\n{why}")
    if dtype is not None:
        return TypeError(
            f"Expected {dtype.name}, got {leaf!r} of type '{type(leaf).__name__}' instead.\n{why}"
        )
    return TypeError(
        f"Failed to convert object of type {type(value)} to Tensor. Contents: {reprlib.repr(value)}. "
        f"Consider casting elements to a supported type.\n{why}"
    )
