"""`tf.keras.models`: layers that can be trained."""

# Written by scripts/write_namespaces.py. To change a name, edit its @export and run that script.
# ruff: noqa: I001, F401, RUF100
# fmt: off

import typing as _typing

from tflite_edu._names import explain_missing as _explain_missing

if _typing.TYPE_CHECKING:
    from tflite_edu.models.model import Model, Sequential

__all__ = ["Model", "Sequential"]

__getattr__ = _explain_missing(__name__, {
    "Model": "models.model.Model", "Sequential": "models.model.Sequential",
})

__dir__ = __all__.copy
