"""`tf.test`: questions about this machine."""

from tflite_edu._names import explain_missing as _explain_missing
from tflite_edu.core.devices import is_gpu_available

__all__ = [
    "is_gpu_available",
]  # fmt: skip

__getattr__ = _explain_missing(__name__)
