"""Element types, and the sets of them that ops accept."""

import builtins
from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np

from tflite_edu.core.call_site import warn_of_leniency
from tflite_edu.core.exports import export, export_constant
from tflite_edu.core.habits import spelling
from tflite_edu.core.values.attribute_hints import Absent
from tflite_edu.locale import tr

# Names that TensorFlow's C++ side uses in messages.
_CPP_NAMES = {"float16": "half", "float32": "float", "float64": "double"}


@export("DType", "dtypes.DType")
class DType:
    """The type of a tensor's elements. Each exists once, so the engine compares them with `is`."""

    itemsize = Absent(lambda: spelling("dtype.size"))

    def __init__(self, name: str, kind: str, size: int, base: "DType | None" = None) -> None:
        self.name = name
        self.size = size
        self.base_dtype: DType = base or self
        self.is_bool = kind == "bool"
        self.is_unsigned = kind == "unsigned"
        self.is_integer = kind in ("signed", "unsigned")
        self.is_floating = kind == "float"
        self.is_complex = kind == "complex"
        self.is_numeric = self.is_integer or self.is_floating or self.is_complex
        self.is_quantized = False
        self._kind = kind
        self._cpp_name = _CPP_NAMES.get(name, name)

    @cached_property
    def _numpy(self) -> np.dtype:
        name = self.base_dtype.name
        if name == "bfloat16":
            import ml_dtypes

            return np.dtype(ml_dtypes.bfloat16)
        return np.dtype(object if self._kind in ("string", "opaque") else name)

    @cached_property
    def _as_ref(self) -> "DType":
        """The dtype that a 1.x variable reports, such as float32_ref."""
        return DType(f"{self.name}_ref", self._kind, self.size, self)

    @property
    def as_numpy_dtype(self) -> Any:
        return object if self._kind == "string" else self._numpy.type

    @property
    def real_dtype(self) -> "DType":
        return {complex64: float32, complex128: float64}.get(self.base_dtype, self)

    @property
    def min(self) -> Any:
        return self._limits().min

    @property
    def max(self) -> Any:
        return self._limits().max

    def _limits(self) -> Any:
        if self.is_integer:
            return np.iinfo(self._numpy)
        if self.base_dtype is bfloat16:
            import ml_dtypes

            return ml_dtypes.finfo(self._numpy)
        if self.is_floating:
            return np.finfo(self._numpy)
        raise TypeError(
            f"Cannot find the minimum or maximum value of {self}.\n" + tr("Only real numbers are ordered.")
        )

    def is_compatible_with(self, other: Any) -> builtins.bool:
        return as_dtype(other).base_dtype is self or as_dtype(other) is self

    def __eq__(self, other: object) -> builtins.bool:
        try:
            return not _is_pythons_own(other) and self is as_dtype(other)
        except TypeError:
            return False

    __hash__ = object.__hash__

    def __reduce__(self) -> tuple[Any, ...]:
        return as_dtype, (self.base_dtype.name,)

    def __repr__(self) -> str:
        return f"tf.{self.name}"

    def __str__(self) -> str:
        return f"<dtype: '{self.name}'>"


def _public(name: str, kind: str, size: int, *aliases: str, since: str = "0.12") -> DType:
    names = [module + each for each in (name, *aliases) for module in ("", "dtypes.")]
    export_constant(__name__, "bool_" if name == "bool" else name, *names, since=since)
    return DType(name, kind, size)


bool_ = _public("bool", "bool", 1)
int8 = _public("int8", "signed", 1)
int16 = _public("int16", "signed", 2)
int32 = _public("int32", "signed", 4)
int64 = _public("int64", "signed", 8)
uint8 = _public("uint8", "unsigned", 1)
uint16 = _public("uint16", "unsigned", 2)
uint32 = _public("uint32", "unsigned", 4, since="1.6")
uint64 = _public("uint64", "unsigned", 8, since="1.6")
float16 = _public("float16", "float", 2, "half")
bfloat16 = _public("bfloat16", "float", 2)
float32 = _public("float32", "float", 4)
float64 = _public("float64", "float", 8, "double")
complex64 = _public("complex64", "complex", 8)
complex128 = _public("complex128", "complex", 16)
string = _public("string", "string", 0)
variant = DType("variant", "opaque", 0)  # Carries the engine's own objects along an edge of a graph.
tensor_list = DType("variant", "opaque", 0)  # The one such object that has gradients: see TensorArray.

DTypes = frozenset[DType]
DTypeLike = DType | np.dtype | type | str  # What `as_dtype` accepts.

BOOL = frozenset({bool_})
STRING = frozenset({string})
INDICES = frozenset({int32, int64})
SIGNED = INDICES | {int8, int16}
INTEGERS = SIGNED | {uint8, uint16, uint32, uint64}
HALF = frozenset({float16})
NARROW_FLOATS = HALF | {bfloat16}
WIDE_FLOATS = frozenset({float32, float64})
FLOATS = NARROW_FLOATS | WIDE_FLOATS
COMPLEX = frozenset({complex64, complex128})
INEXACT = FLOATS | COMPLEX
REALS = INTEGERS | FLOATS
NUMBERS = REALS | COMPLEX
ALL = NUMBERS | BOOL | STRING
OPAQUE = frozenset({variant, tensor_list})
DIFFERENTIABLE = INEXACT | {tensor_list}

_BY_NAME = {name: dtype for dtype in ALL for name in (dtype.name, dtype._cpp_name)}
_BY_PYTHON_TYPE = {float: float32, int: int64, builtins.bool: bool_, str: string, bytes: string}
_BY_NUMPY = {dtype._numpy: dtype for dtype in ALL - {bfloat16}}


def of_array(array: Any) -> DType:
    """The dtype of a NumPy or CuPy array."""
    return _BY_NUMPY.get(array.dtype) or as_dtype(array.dtype)


@export("as_dtype", "dtypes.as_dtype")
def as_dtype(type_value: object) -> DType:
    """Find the dtype that a name, a NumPy type or a Python type stands for.

    >>> tf.as_dtype("int64")
    tf.int64
    """
    if isinstance(type_value, DType):
        return type_value
    found = None
    if isinstance(type_value, str):
        found = _BY_NAME.get(type_value)
    elif isinstance(type_value, type | np.dtype):
        found = _BY_PYTHON_TYPE.get(type_value) if isinstance(type_value, type) else None
        if found is None and (np.dtype(type_value).kind != "O" or np.dtype(object) == type_value):
            numpy = np.dtype(type_value)
            found = string if numpy.kind in "OSUT" else _BY_NAME.get(numpy.name)
    if found is None:
        raise TypeError(
            f"Cannot convert the argument `type_value`: {type_value!r} to a TensorFlow DType.\n"
            + tr(
                "A dtype was expected here, such as tf.float32. Check the order of the arguments. A "
                "shape is one list, as in tf.zeros([2, 3])."
            )
        )
    if _is_pythons_own(type_value):
        warn_of_leniency(tr("It does not take {!r} as a dtype. Write {!r}.", type_value, found))
    return found


def _is_pythons_own(value: object) -> builtins.bool:
    """Of Python's types, TensorFlow takes only float and bool."""
    return isinstance(value, type) and value in (int, complex, str, bytes)


def base(type_value: DTypeLike) -> DType:
    """Like `as_dtype`, with float32 for a 1.x variable's float32_ref."""
    return as_dtype(type_value).base_dtype


def listed(dtypes: Iterable[DType]) -> list[DType]:
    """In the order in which people expect to read them."""
    kinds = ["float", "signed", "unsigned", "complex", "bool", "string", "opaque"]
    return sorted(dtypes, key=lambda dtype: (kinds.index(dtype._kind), dtype.size, dtype.name))


def one_of(type_value: DTypeLike, allowed: DTypes, argument: str) -> DType:
    """Check an argument that chooses a result's dtype."""
    dtype = base(type_value)
    if dtype not in allowed:
        raise TypeError(
            f"Value passed to parameter '{argument}' has DataType {dtype.name} not in list of allowed "
            f"values: {', '.join(each.name for each in listed(allowed))}\n"
            + tr("Choose one, and tf.cast the result.")
        )
    return dtype
