"""`tf.strings` as 1.x had it: text."""

# Written by scripts/write_namespaces.py. To change a name, edit its @export and run that script.
# ruff: noqa: I001, F401, RUF100
# fmt: off

from tflite_edu._names import explain_missing as _explain_missing
from tflite_edu.ops.array.strings import as_string, to_number_v1 as to_number

__all__ = ["as_string", "to_number"]

__getattr__ = _explain_missing(__name__)
