"""`tf.keras.callbacks` as 1.x had it: objects that `fit` tells of its progress."""

# Written by scripts/write_namespaces.py. To change a name, edit its @export and run that script.
# ruff: noqa: I001, F401, RUF100
# fmt: off

import typing as _typing

from tflite_edu._names import explain_missing as _explain_missing

if _typing.TYPE_CHECKING:
    from tflite_edu.models.callbacks import (
        Callback, EarlyStopping, History, LambdaCallback, LearningRateScheduler, ModelCheckpoint,
    )

__all__ = [
    "Callback", "EarlyStopping", "History", "LambdaCallback", "LearningRateScheduler", "ModelCheckpoint",
]

__getattr__ = _explain_missing(__name__, {
    "Callback": "models.callbacks.Callback", "EarlyStopping": "models.callbacks.EarlyStopping",
    "History": "models.callbacks.History", "LambdaCallback": "models.callbacks.LambdaCallback",
    "LearningRateScheduler": "models.callbacks.LearningRateScheduler",
    "ModelCheckpoint": "models.callbacks.ModelCheckpoint",
})

__dir__ = __all__.copy
