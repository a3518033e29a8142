"""`tf.optimizers`: short for `tf.keras.optimizers`."""

# Written by scripts/write_namespaces.py. To change a name, edit its @export and run that script.
# ruff: noqa: I001, F401, RUF100
# fmt: off

import typing as _typing

from tflite_edu._names import explain_missing as _explain_missing
from tflite_edu.optimizers import schedules

if _typing.TYPE_CHECKING:
    from tflite_edu.models.optimizers import Adagrad, Adam, AdamW, Optimizer, RMSprop, SGD

__all__ = ["Adagrad", "Adam", "AdamW", "Optimizer", "RMSprop", "SGD", "schedules"]

__getattr__ = _explain_missing(__name__, {
    "Adagrad": "models.optimizers.Adagrad", "Adam": "models.optimizers.Adam",
    "AdamW": "models.optimizers.AdamW", "Optimizer": "models.optimizers.Optimizer",
    "RMSprop": "models.optimizers.RMSprop", "SGD": "models.optimizers.SGD",
})

__dir__ = __all__.copy
