"""`tf.config.experimental`: the two calls with which many scripts begin."""

# Written by scripts/write_namespaces.py. To change a name, edit its @export and run that script.
# ruff: noqa: I001, F401, RUF100
# fmt: off

from tflite_edu._names import explain_missing as _explain_missing
from tflite_edu.core.devices import list_physical_devices, set_memory_growth

__all__ = ["list_physical_devices", "set_memory_growth"]

__getattr__ = _explain_missing(__name__)
