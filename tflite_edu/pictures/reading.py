"""Turn what the reader passes into NumPy arrays.

A value is known by its attributes and not by its class, so that real TensorFlow's tensors are read too.
"""

import reprlib
from dataclasses import dataclass
from typing import Any

import numpy as np

import tflite_edu as tf
from tflite_edu.core import inspection
from tflite_edu.core.values import conversion
from tflite_edu.core.values.tensor import EagerTensor
from tflite_edu.locale import tr
from tflite_edu.pictures.isolation import apart, unrecorded

MOST_LISTED = 2_000_000  # Elements of a Python list, which must be read one at a time.
_PLAIN = (bool, int, float, complex, str, bytes)
_LISTS = (list, tuple, range)


@dataclass(frozen=True, eq=False)
class TensorFacts:
    kind: str  # Words to show, and empty for a plain tensor.
    shape: tuple[int | None, ...] | None
    dtype: str
    values: np.ndarray | None  # None in a graph. Of a ragged or sparse tensor, only what it stores.
    splits: tuple[np.ndarray, ...] = ()
    indices: np.ndarray | None = None


def is_tensor_like(value: object) -> bool:
    if isinstance(value, type) or type(value).__name__ == "TensorArray":
        return False
    return hasattr(value, "dtype") and (hasattr(value, "shape") or hasattr(value, "dense_shape"))


def facts_of(value: Any) -> TensorFacts:
    with unrecorded():
        if hasattr(value, "nested_row_splits"):
            return _ragged(value, tr("ragged", context="picture"))
        if hasattr(value, "dense_shape"):
            return _sparse(value)
        if isinstance(value, _LISTS + _PLAIN) and not isinstance(value, np.generic):
            return _from_python(value)
        if hasattr(value, "as_list"):
            raise TypeError(
                tr("{} is a shape, and not a tensor.\nPrint it, or draw the tensor itself.", value)
            )
        if is_tensor_like(value) and not isinstance(value, np.ndarray | np.generic):
            values = _array(value)
            shape = _static_shape(value) if values is None else values.shape
            kind = tr("variable", context="picture") if hasattr(value, "assign") else ""
            return TensorFacts(kind, shape, _dtype_name(value), values)
        if hasattr(type(value), "__array__"):
            array = np.asarray(value)
            return TensorFacts("NumPy", array.shape, _dtype_name(array), _ordinary(array))
    raise TypeError(
        tr(
            "A {} cannot be drawn.\n"
            "Give a tensor, a variable, a NumPy array, a number, or a list or dictionary of these.",
            type(value).__name__,
        )
    )


def _dtype_name(value: Any) -> str:
    return str(getattr(value.dtype, "name", value.dtype))


def _static_shape(value: Any) -> tuple[int | None, ...] | None:
    shape = value.shape
    if hasattr(shape, "as_list"):
        return None if shape.ndims is None else tuple(shape.as_list())
    return tuple(shape)


def _ordinary(array: np.ndarray) -> np.ndarray:
    """NumPy does not know that bfloat16 is a float."""
    return array.astype(np.float32) if array.dtype.name == "bfloat16" else array


def _array(value: Any) -> np.ndarray | None:
    """A dense tensor's values, or None if it has none now."""
    if _dtype_name(value) in ("resource", "variant"):
        return None
    if isinstance(value, EagerTensor):
        values = inspection.contents(value)  # Unlike .numpy(), this makes no copy.
    elif isinstance(value.dtype, np.dtype):
        values = value
    else:
        try:
            values = value.numpy()
        except (AttributeError, NotImplementedError, ValueError):  # A graph's tensor or variable, or Keras's.
            return None
    return _ordinary(np.asarray(values, object if isinstance(values, bytes) else None))


def _ragged(value: Any, kind: str) -> TensorFacts:
    values, shape = _array(value.flat_values), _static_shape(value)
    if values is None:
        return TensorFacts(kind, shape, _dtype_name(value), None)
    splits = [_array(each) for each in value.nested_row_splits]
    known = tuple(each for each in splits if each is not None)
    return TensorFacts(kind, shape, _dtype_name(value), values if len(known) == len(splits) else None, known)


def _sparse(value: Any) -> TensorFacts:
    kind = tr("sparse", context="picture")
    indices, values, shape = map(_array, (value.indices, value.values, value.dense_shape))
    if indices is None or values is None or shape is None:
        return TensorFacts(kind, _static_shape(value), _dtype_name(value.values), None)
    return TensorFacts(kind, tuple(shape.tolist()), _dtype_name(value.values), values, indices=indices)


def _from_python(value: Any) -> TensorFacts:
    """With the dtype that `tf.constant` would choose."""
    _refuse_if_long(value)
    kind = f"Python {type(value).__name__}"
    try:
        array = conversion.to_array(_unwrapped(value), None, True)
    except ValueError as error:
        if "non-rectangular" not in str(error):
            raise
        with apart():
            return _ragged(tf.ragged.constant(value), tr("{}, as a ragged tensor", kind))
    dtype = "string" if array.dtype == object else array.dtype.name
    return TensorFacts(tr("{}, as a tensor", kind), array.shape, dtype, array)


def _refuse_if_long(value: Any) -> None:
    size = 1
    for _ in range(conversion.MAX_RANK + 1):
        if not isinstance(value, _LISTS) or not value:
            return
        size, value = size * len(value[: MOST_LISTED + 1]), value[0]
        if size > MOST_LISTED:
            raise ValueError(
                tr(
                    "A list of more than {:,} elements is too slow to draw.\n"
                    "Give a tensor or a NumPy array, or a part of the list.",
                    MOST_LISTED,
                )
            )
    raise ValueError(
        tr("The list is nested too deeply.\nA tensor has at most {} axes here.", conversion.MAX_RANK)
    )


def _unwrapped(value: Any) -> Any:
    """The same nested lists, with an array in place of each tensor."""
    if isinstance(value, _LISTS):
        return value if set(map(type, value)) <= set(_PLAIN) else [_unwrapped(each) for each in value]
    if hasattr(value, "nested_row_splits") or hasattr(value, "dense_shape"):
        raise TypeError(
            tr(
                "A ragged or sparse tensor cannot be drawn in this way.\n"
                "show(x) draws it as it is. x.to_tensor() or tf.sparse.to_dense(x) makes an ordinary "
                "tensor."
            )
        )
    if not is_tensor_like(value) or isinstance(value, np.generic):
        return value
    if (array := _array(value)) is None:
        raise TypeError(
            tr(
                "{} belongs to a graph that is being built, so it has no values to draw.\n"
                "Draw what the tf.function returns, or what sess.run gives.",
                value,
            )
        )
    return array


def array_of(value: Any, name: str) -> np.ndarray:
    """The values of a dense tensor or a list. `name` is the argument's, for an error."""
    _refuse_if_long(value)
    with unrecorded():
        plain = _unwrapped(value)
    try:
        return _ordinary(np.asarray(plain))
    except ValueError:
        raise ValueError(tr("The rows of {} differ in length.\nGive rows of one length.", name)) from None


def numbers_of(value: Any, name: str) -> np.ndarray:
    """A copy in float64, so that a later change to `value` does not change the picture."""
    array = array_of(value, name)
    if array.dtype.kind == "c":
        raise TypeError(tr("{} is complex.\nDraw tf.abs, tf.math.real or tf.math.imag of it.", name))
    if array.dtype.kind not in "biuf":
        raise TypeError(tr("{} must hold numbers, but it is {}.", name, reprlib.repr(value)))
    if array.size > 10 * MOST_LISTED:
        raise ValueError(
            tr("{} has {:,} values.\nA plot takes at most {:,}.", name, array.size, 10 * MOST_LISTED)
        )
    return array.astype(np.float64)


def vector_of(value: Any, name: str) -> np.ndarray:
    """One number, a row or a column, as a vector."""
    array = numbers_of(value, name)
    if sum(size != 1 for size in array.shape) > 1:
        raise ValueError(tr("{} must be a vector, but its shape is {}.", name, array.shape))
    return array.reshape(-1)


def labels_of(value: Any, name: str, count: int) -> np.ndarray:
    """A vector of `count` numbers or strings. Floats such as 1.0 become integers."""
    array = array_of(value, name)
    if array.size != count or array.size not in (1, *array.shape):
        problem = tr("{} must have shape ({},), but its shape is {}.", name, count, array.shape)
        hint = tr("For one-hot rows or scores, use tf.argmax(x, axis=1).")
        raise ValueError(f"{problem}\n{hint}" if array.ndim == 2 else problem)
    array = array.reshape(-1)
    if array.dtype.kind == "f" and (abs(array) < 2**53).all() and (array == array.round()).all():
        return array.astype(np.int64)
    if array.dtype.kind in "OS":
        texts = [each.decode(errors="replace") if isinstance(each, bytes) else str(each) for each in array]
        return np.array(texts)
    return array
