"""Reading numbers from text, and writing them as text."""

from typing import Any

import numpy as np

from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.dispatch.overloads import overloadable
from tflite_edu.core.errors import Refusal, renamed
from tflite_edu.core.exports import export
from tflite_edu.core.primitives.op import DATA, NO_GRADIENT, Op, from_attr
from tflite_edu.core.values import dtypes
from tflite_edu.core.values.dtypes import INDICES, STRING, WIDE_FLOATS, DType, DTypeLike
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.locale import tr
from tflite_edu.ops.common import arguments


def _read_numbers(texts: list[bytes], dtype: DType) -> Array | None:
    """None if one is no number of this dtype. Python reads what TensorFlow does, and also 1_000."""
    try:
        numbers = np.array(list(map(float if dtype.is_floating else int, texts)), dtype._numpy)
    except (ValueError, OverflowError):
        return None
    return None if b"_" in b"".join(texts) else numbers


def _to_number(xp: ArrayModule, x: Array, dtype: DType) -> Array:
    if (numbers := _read_numbers(x.ravel().tolist(), dtype)) is None:
        text = next(text for text in x.flat if _read_numbers([text], dtype) is None)
        raise Refusal(
            f"StringToNumberOp could not correctly convert string: {text.decode(errors='replace')}",
            tr(
                "The whole text must be one number that fits {}. Read '1.5' as a float, then tf.cast it.",
                dtype.name,
            ),
        )
    return numbers.reshape(x.shape)


STRING_TO_NUMBER = Op(
    "StringToNumber",
    _to_number,
    {"string_tensor": DATA},
    STRING,
    result=from_attr,
    gradient=NO_GRADIENT,
)


@export("strings.to_number", v1=[])
@overloadable
def to_number(input: TensorLike, out_type: DTypeLike = dtypes.float32, name: Name = None) -> Tensor:
    """Read a number from each string.

    >>> print(tf.strings.to_number(["1.5", "-2e3"]))
    tf.Tensor([ 1.5e+00 -2.0e+03], shape=(2,), dtype=float32)
    """
    dtype = dtypes.one_of(out_type, INDICES | WIDE_FLOATS | {dtypes.uint32, dtypes.uint64}, "out_type")
    return apply(STRING_TO_NUMBER, input, name=name, dtype=dtype)


@export(v1=["string_to_number", "strings.to_number"], since={"strings.to_number": "1.15"})
def to_number_v1(
    string_tensor: TensorLike = None,
    out_type: DTypeLike = dtypes.float32,
    name: Name = None,
    input: TensorLike = None,
) -> Tensor:
    """1.x's `string_to_number`."""
    return to_number(renamed(input=input, string_tensor=string_tensor), out_type, name)


def _as_string(
    xp: ArrayModule, x: Array, precision: int, scientific: bool, shortest: bool, width: int, fill: str
) -> Array:
    if x.dtype.kind not in "fc" and (precision >= 0 or scientific or shortest):
        raise Refusal("precision, scientific and shortest do not suit this dtype", tr("They are for floats."))
    if (scientific and shortest) or fill not in ("", " ", "+", "-", "0", "#"):
        raise Refusal(
            "Invalid format", tr("Choose scientific or shortest, not both; fill is one of ' +-0#'.")
        )
    letter = "d" if x.dtype.kind in "iu" else "g" if shortest else "e" if scientific else "f"
    digits = f".{precision}" if precision >= 0 else ""
    pattern = f"%{fill}{width if width > 0 else ''}{digits}{letter}".encode()

    def write(value: Any) -> bytes:
        if isinstance(value, bytes):
            return value.rjust(width)
        if isinstance(value, bool):
            return b"true" if value else b"false"
        if isinstance(value, complex):
            return b"(%b,%b)" % (pattern % value.real, pattern % value.imag)
        return pattern % value

    return np.array([write(value) for value in x.ravel().tolist()], object).reshape(x.shape)


AS_STRING = Op("AsString", _as_string, {"input": DATA}, result=dtypes.string, gradient=NO_GRADIENT)


@export(
    "as_string",
    "strings.as_string",
    v1=["as_string", "dtypes.as_string", "strings.as_string"],
    since={"strings.as_string": "1.15"},
)
@overloadable
def as_string(
    input: TensorLike,
    precision: int = -1,
    scientific: bool = False,
    shortest: bool = False,
    width: int = -1,
    fill: str = "",
    name: Name = None,
) -> Tensor:
    """Write each element as text, in the manner of C's printf.

    >>> print(tf.as_string([3.14159, 2.0], precision=2))
    tf.Tensor([b'3.14' b'2.00'], shape=(2,), dtype=string)
    """
    precision, width = arguments.as_int(precision, "precision"), arguments.as_int(width, "width")
    style = {"scientific": scientific, "shortest": shortest, "width": width, "fill": fill}
    return apply(AS_STRING, input, name=name, precision=precision, **style)
