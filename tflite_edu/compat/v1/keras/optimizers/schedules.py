"""`tf.keras.optimizers.schedules` as 1.x had it: learning rates that change."""

# Written by scripts/write_namespaces.py. To change a name, edit its @export and run that script.
# ruff: noqa: I001, F401, RUF100
# fmt: off

import typing as _typing

from tflite_edu._names import explain_missing as _explain_missing

if _typing.TYPE_CHECKING:
    from tflite_edu.models.optimizers import ExponentialDecay, LearningRateSchedule

__all__ = ["ExponentialDecay", "LearningRateSchedule"]

__getattr__ = _explain_missing(__name__, {
    "ExponentialDecay": "models.optimizers.ExponentialDecay",
    "LearningRateSchedule": "models.optimizers.LearningRateSchedule",
})

__dir__ = __all__.copy
