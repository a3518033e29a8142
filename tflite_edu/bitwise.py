"""`tf.bitwise`: the bits of integers."""

# Written by scripts/write_namespaces.py. To change a name, edit its @export and run that script.
# ruff: noqa: I001, F401, RUF100
# fmt: off

from tflite_edu._names import explain_missing as _explain_missing
from tflite_edu.ops.math.bitwise import (
    bitwise_and, bitwise_or, bitwise_xor, invert, left_shift, right_shift,
)

__all__ = ["bitwise_and", "bitwise_or", "bitwise_xor", "invert", "left_shift", "right_shift"]

__getattr__ = _explain_missing(__name__)
