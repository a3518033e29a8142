"""`tf.config` as 1.x had it: devices."""

# Written by scripts/write_namespaces.py. To change a name, edit its @export and run that script.
# ruff: noqa: I001, F401, RUF100
# fmt: off

from tflite_edu._names import explain_missing as _explain_missing
from tflite_edu.compat.v1.config import experimental
from tflite_edu.core.devices import (
    get_soft_device_placement, list_physical_devices, set_soft_device_placement,
)
from tflite_edu.core.tracing.function import (
    run_functions_eagerly as experimental_run_functions_eagerly, functions_run_eagerly, run_functions_eagerly,
)

__all__ = [
    "experimental", "experimental_run_functions_eagerly", "functions_run_eagerly",
    "get_soft_device_placement", "list_physical_devices", "run_functions_eagerly",
    "set_soft_device_placement",
]

__getattr__ = _explain_missing(__name__)
