"""`tf.config.experimental`: the two calls with which many scripts begin."""

from tflite_edu._names import explain_missing as _explain_missing
from tflite_edu.core.devices import list_physical_devices, set_memory_growth

__all__ = ["list_physical_devices", "set_memory_growth"]

__getattr__ = _explain_missing("tflite_edu.config.experimental")
