"""`tf.test` as 1.x had it: questions about this machine."""

# Written by scripts/write_namespaces.py. To change a name, edit its @export and run that script.
# ruff: noqa: I001, F401, RUF100
# fmt: off

from tflite_edu._names import explain_missing as _explain_missing
from tflite_edu.core.devices import gpu_device_name, is_built_with_cuda, is_gpu_available

__all__ = ["gpu_device_name", "is_built_with_cuda", "is_gpu_available"]

__getattr__ = _explain_missing(__name__)
