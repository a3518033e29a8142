"""`tf.strings` as 1.x had it: text."""

from tflite_edu._names import explain_missing as _explain_missing
from tflite_edu.ops.array.strings import as_string, to_number_v1 as to_number

__all__ = ["as_string", "to_number"]

__getattr__ = _explain_missing(__name__)
