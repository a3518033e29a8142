"""`tf.version`: the release that is imitated."""

# Written by scripts/write_namespaces.py. To change a name, edit its @export and run that script.
# ruff: noqa: I001, F401, RUF100
# fmt: off

from tflite_edu._names import explain_missing as _explain_missing
from tflite_edu.core.releases import VERSION

__all__ = ["VERSION"]

__getattr__ = _explain_missing(__name__)
