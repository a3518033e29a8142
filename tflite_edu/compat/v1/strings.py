"""`tf.strings` as 1.x had it: text."""

from tflite_edu._names import explain_missing as _explain_missing
from tflite_edu.ops.casting import as_string
from tflite_edu.ops.v1 import to_number

__all__ = ["as_string", "to_number"]

__getattr__ = _explain_missing(__name__)
