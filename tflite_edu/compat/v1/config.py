"""`tf.config` as 1.x had it: devices."""

from tflite_edu import _experimental_config as experimental
from tflite_edu._names import explain_missing as _explain_missing
from tflite_edu.core.devices import (
    get_soft_device_placement,
    list_physical_devices,
    set_soft_device_placement,
)

__all__ = [
    "experimental", "get_soft_device_placement", "list_physical_devices", "set_soft_device_placement",
]  # fmt: skip

__getattr__ = _explain_missing(__name__)
