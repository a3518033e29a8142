"""`tf.debugging` as 1.x had it: checks of values and shapes."""

# Written by scripts/write_namespaces.py. To change a name, edit its @export and run that script.
# ruff: noqa: I001, F401, RUF100
# fmt: off

from tflite_edu._names import explain_missing as _explain_missing
from tflite_edu.ops.control.assertions import Assert

__all__ = ["Assert"]

__getattr__ = _explain_missing(__name__)
