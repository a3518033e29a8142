"""`tf.dtypes`: element types."""

# Written by scripts/write_namespaces.py. To change a name, edit its @export and run that script.
# ruff: noqa: I001, F401, RUF100
# fmt: off

from tflite_edu._names import explain_missing as _explain_missing
from tflite_edu.core.values.dtypes import (
    DType, as_dtype, bfloat16, bool_ as bool, complex128, complex64, float64 as double, float16, float32,
    float64, float16 as half, int16, int32, int64, int8, string, uint16, uint32, uint64, uint8,
)
from tflite_edu.ops.math.casting import cast
from tflite_edu.ops.math.clipping import saturate_cast
from tflite_edu.ops.math.complex_numbers import complex

__all__ = [
    "DType", "as_dtype", "bfloat16", "bool", "cast", "complex", "complex128", "complex64", "double",
    "float16", "float32", "float64", "half", "int16", "int32", "int64", "int8", "saturate_cast", "string",
    "uint16", "uint32", "uint64", "uint8",
]

__getattr__ = _explain_missing(__name__)
