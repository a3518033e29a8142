"""`tf.test` as 1.x had it: questions about this machine."""

from tflite_edu._names import explain_missing as _explain_missing
from tflite_edu.core.devices import gpu_device_name, is_built_with_cuda, is_gpu_available

__all__ = ["gpu_device_name", "is_built_with_cuda", "is_gpu_available"]

__getattr__ = _explain_missing(__name__)
