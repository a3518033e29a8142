"""Changing a tensor's dtype: between kinds of number, and to and from text."""

import re
from typing import Any

import numpy as np

from tflite_edu.core import dtypes
from tflite_edu.core.dispatch import apply, convert_to_tensor
from tflite_edu.core.dtypes import INDICES, STRING, WIDE_FLOATS, DType
from tflite_edu.core.errors import Refusal, UnimplementedError
from tflite_edu.core.op import DATA, NO_GRADIENT, Op, from_attr
from tflite_edu.core.scopes import op_scope
from tflite_edu.core.sparse import SparseTensor
from tflite_edu.core.tensor import Array, Name, Tensor, TensorLike
from tflite_edu.ops import reshaping


def _cast(xp: Any, x: Array, DstT: DType) -> Array:
    if x.dtype == object or DstT is dtypes.string:
        raise Refusal(
            f"Cast {dtypes.of_array(x)._cpp_name} to {DstT._cpp_name} is not supported",
            "tf.strings.to_number reads numbers from text, and tf.as_string writes them.",
            error=UnimplementedError,
        )
    if x.dtype.kind == "c" and not DstT.is_complex:
        x = x.real
    if x.dtype.kind == "f" and DstT.is_integer:
        return _float_to_integer(xp, x, DstT)
    return x.astype(DstT._numpy)


def _float_to_integer(xp: Any, x: Array, dtype: DType) -> Array:
    """C leaves a float that does not fit undefined. This is what x86 does, made the same on every device."""
    through = dtypes.int32 if dtype.size < 4 or dtype is dtypes.int32 else dtypes.int64
    fits = xp.abs(x) < -float(through.min)
    whole = xp.where(fits, x, float(through.min)).astype(through._numpy).astype(dtype._numpy)
    if dtype is dtypes.uint64:
        return xp.where(x >= 2.0**63, xp.where(x < 2.0**64, x, 0).astype(np.uint64), whole)
    return whole


def _foresee_cast(node: Any, known: list[Any]) -> Any:
    return known[0] if node._dtype in INDICES and node._result in INDICES else None


CAST = Op(
    "Cast",
    _cast,
    result=lambda dtype, DstT: DstT,
    gradient=[lambda g, y, x, DstT: cast(g, x.dtype)],
    foresee=_foresee_cast,
    checks_itself=True,
)


def cast(x: TensorLike, dtype: Any, name: Name = None) -> Any:
    """Convert to another dtype. Floats lose their fraction, and integers that do not fit wrap round.

    >>> print(tf.cast([1.9, -1.9], tf.int32))
    tf.Tensor([ 1 -1], shape=(2,), dtype=int32)
    """
    dtype = dtypes.base(dtype)
    if isinstance(x, SparseTensor):
        return x.with_values(cast(x.values, dtype, name))
    with op_scope(name, "Cast", x) as name:
        x = convert_to_tensor(x, name="x")
        return x if x.dtype is dtype else apply(CAST, x, name=name, DstT=dtype)


_FLOAT = re.compile(rb"\s*[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|inf|infinity|nan)\s*", re.IGNORECASE)
_INTEGER = re.compile(rb"\s*[+-]?\d{1,40}\s*")


def _parse(text: bytes, dtype: DType) -> int | float:
    if dtype.is_floating and _FLOAT.fullmatch(text):
        return float(text)
    if dtype.is_integer and _INTEGER.fullmatch(text) and dtype.min <= int(text) <= dtype.max:
        return int(text)
    raise Refusal(
        f"StringToNumberOp could not correctly convert string: {text.decode(errors='replace')}",
        f"The whole text must be one number that fits {dtype.name}. Read '1.5' as a float, then tf.cast it.",
    )


STRING_TO_NUMBER = Op(
    "StringToNumber",
    lambda xp, x, dtype: np.array([_parse(text, dtype) for text in x.flat], dtype._numpy).reshape(x.shape),
    {"string_tensor": DATA},
    STRING,
    result=from_attr,
    gradient=NO_GRADIENT,
)


def to_number(input: TensorLike, out_type: Any = dtypes.float32, name: Name = None) -> Tensor:
    """Read a number from each string.

    >>> print(tf.strings.to_number(["1.5", "-2e3"]))
    tf.Tensor([ 1.5e+00 -2.0e+03], shape=(2,), dtype=float32)
    """
    dtype = dtypes.one_of(out_type, INDICES | WIDE_FLOATS | {dtypes.uint32, dtypes.uint64}, "out_type")
    return apply(STRING_TO_NUMBER, input, name=name, dtype=dtype)


def _as_string(
    xp: Any, x: Array, precision: int, scientific: bool, shortest: bool, width: int, fill: str
) -> Array:
    if x.dtype.kind not in "fc" and (precision >= 0 or scientific or shortest):
        raise Refusal("precision, scientific and shortest do not suit this dtype", "They are for floats.")
    if (scientific and shortest) or fill not in ("", " ", "+", "-", "0", "#"):
        raise Refusal("Invalid format", "Choose scientific or shortest, not both; fill is one of ' +-0#'.")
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
    precision, width = reshaping.as_int(precision, "precision"), reshaping.as_int(width, "width")
    style = {"scientific": scientific, "shortest": shortest, "width": width, "fill": fill}
    return apply(AS_STRING, input, name=name, precision=precision, **style)
