"""`tf.autograph` as 1.x had it: Python's `if`, `while` and `for` in a graph."""

# Written by scripts/write_namespaces.py. To change a name, edit its @export and run that script.
# ruff: noqa: I001, F401, RUF100
# fmt: off

import typing as _typing

from tflite_edu._names import explain_missing as _explain_missing
from tflite_edu.compat.v1.autograph import experimental

if _typing.TYPE_CHECKING:
    from tflite_edu.library.autograph.options import to_code_v1 as to_code

__all__ = ["experimental", "to_code"]

__getattr__ = _explain_missing(__name__, {"to_code": "library.autograph.options.to_code_v1"})

__dir__ = __all__.copy
