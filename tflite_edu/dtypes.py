"""`tf.dtypes`: element types."""

from tflite_edu._names import explain_missing as _explain_missing
from tflite_edu.core.values.dtypes import (
    DType,
    as_dtype,
    bfloat16,
    bool_ as bool,
    complex64,
    complex128,
    float16,
    float16 as half,
    float32,
    float64,
    float64 as double,
    int8,
    int16,
    int32,
    int64,
    string,
    uint8,
    uint16,
    uint32,
    uint64,
)
from tflite_edu.ops.math.casting import cast
from tflite_edu.ops.math.complex_numbers import complex

__all__ = [
    "DType", "as_dtype", "bfloat16", "bool", "cast", "complex", "complex128", "complex64", "double",
    "float16", "float32", "float64", "half", "int16", "int32", "int64", "int8", "string", "uint16",
    "uint32", "uint64", "uint8",
]  # fmt: skip

__getattr__ = _explain_missing(__name__)
