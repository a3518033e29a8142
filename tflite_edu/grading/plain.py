"""Values as plain data, which JSON can carry from the process that runs an answer to its judge.

Decoding builds nothing but arrays, containers and scalars, so it is safe on data from a stranger.
"""

import math
import reprlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

StaticShape = list[int | None] | None

LARGEST = 100_000  # Elements. No exercise needs more, but an accidental broadcast can make millions.
_NUMBERS = ["bool", "float16", "float32", "float64", "complex64", "complex128"]
_NUMBERS += [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
_STORAGE = {**{name: name for name in _NUMBERS}, "bfloat16": "float32", "string": "object"}


@dataclass(frozen=True, eq=False)
class PlainArray:
    """The contents of a tensor or of a NumPy array. `values` is None if there were too many to keep."""

    dtype: str
    shape: tuple[int, ...]
    values: np.ndarray | None
    is_tensor: bool = False
    static_shape: StaticShape = None


@dataclass(frozen=True)
class Other:
    """Anything else, known only by its description."""

    text: str

    def __repr__(self) -> str:
        return self.text


BLANK = Other("...")


def array(value: object, *, is_tensor: bool = False, static_shape: StaticShape = None) -> PlainArray | Other:
    values = np.asarray(value, dtype=object if isinstance(value, bytes | str) else None)
    dtype = "string" if values.dtype.kind in "OSU" else values.dtype.name
    if dtype not in _STORAGE or (
        dtype == "string" and not all(isinstance(v, bytes | str) for v in values.flat)
    ):
        return Other(f"a NumPy array of dtype {values.dtype}")
    return PlainArray(
        dtype, values.shape, values if values.size <= LARGEST else None, is_tensor, static_shape
    )


def encode(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return encode(array(value))
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, list):
        return [encode(item) for item in value]
    if isinstance(value, tuple):
        return {"tuple": [encode(item) for item in value]}
    if isinstance(value, dict):
        return {"dict": {str(key): encode(item) for key, item in value.items()}}
    if isinstance(value, bytes):
        return {"bytes": value.decode("latin-1")}
    if isinstance(value, complex):
        return {"complex": [value.real, value.imag]}
    if isinstance(value, PlainArray):
        flat = None if value.values is None else value.values.astype(_STORAGE[value.dtype]).ravel().tolist()
        if flat and value.dtype == "string":
            flat = [item.encode() if isinstance(item, str) else bytes(item) for item in flat]
        return {"array": [value.dtype, list(value.shape), encode(flat), value.is_tensor, value.static_shape]}
    return {
        "other": BLANK.text if value is ... else repr(value) if isinstance(value, Other) else _short(value)
    }


def _short(value: object) -> str:
    return reprlib.repr(value) if type(value).__module__ == "builtins" else f"{type(value).__name__} object"


def decode(data: object) -> Any:
    """The reverse of `encode`, with arrays as `PlainArray`. Raises ValueError on anything else."""
    match data:
        case None | bool() | int() | float() | str():
            return data
        case list():
            return [decode(item) for item in data]
        case {"tuple": list(items)}:
            return tuple(decode(items))
        case {"dict": dict(items)}:
            return {key: decode(item) for key, item in items.items()}
        case {"bytes": str(text)}:
            return text.encode("latin-1")
        case {"complex": [float(real), float(imaginary)]}:
            return complex(real, imaginary)
        case {"other": str(text)}:
            return Other(text)
        case {"array": [str(dtype), list(shape), list() | None as flat, bool(is_tensor), static]}:
            return _decode_array(dtype, shape, flat, is_tensor, static)
    raise ValueError("not a plain value")


def _decode_array(
    dtype: str, shape: list[int], flat: list[object] | None, is_tensor: bool, static: StaticShape
) -> PlainArray:
    if dtype not in _STORAGE or not all(isinstance(size, int) and size >= 0 for size in shape):
        raise ValueError("not a plain array")
    if (flat is None) != (math.prod(shape) > LARGEST):
        raise ValueError("an array's values do not match its shape")
    try:
        values = None if flat is None else np.array(decode(flat), _STORAGE[dtype]).reshape(shape)
    except (TypeError, OverflowError) as error:
        raise ValueError("an array's values do not match its dtype") from error
    return PlainArray(dtype, tuple(shape), values, is_tensor, static)


def leaves(value: object) -> list[Any]:
    if isinstance(value, dict | list | tuple):
        return [
            leaf for item in (value.values() if isinstance(value, dict) else value) for leaf in leaves(item)
        ]
    return [value]


def map_leaves(function: Callable[[Any], object], value: object) -> Any:
    if isinstance(value, dict):
        return {key: map_leaves(function, item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        items = [map_leaves(function, item) for item in value]
        return items if isinstance(value, list) else tuple(items)
    return function(value)


def to_numpy(value: object) -> Any:
    """A decoded value with NumPy's arrays in place of `PlainArray`."""
    return map_leaves(lambda leaf: leaf.values if isinstance(leaf, PlainArray) else leaf, value)


def to_python(value: object) -> object:
    """One spelling for values that mean the same: lists for tuples and arrays, text for bytes."""
    if isinstance(value, PlainArray):
        return Other("a huge array") if value.values is None else to_python(value.values.tolist())
    if isinstance(value, dict):
        return {key: to_python(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [to_python(item) for item in value]
    return value.decode("utf-8", "backslashreplace") if isinstance(value, bytes) else value
