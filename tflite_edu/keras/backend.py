"""`tf.keras.backend`: what Keras keeps between models."""

# Written by scripts/write_namespaces.py. To change a name, edit its @export and run that script.
# ruff: noqa: I001, F401, RUF100
# fmt: off

import typing as _typing

from tflite_edu._names import explain_missing as _explain_missing

if _typing.TYPE_CHECKING:
    from tflite_edu.models.names import clear_session

__all__ = ["clear_session"]

__getattr__ = _explain_missing(__name__, {"clear_session": "models.names.clear_session"})

__dir__ = __all__.copy
