"""`tf.keras` as 1.x had it: layers, models and their training, as in Keras 3."""

# Written by scripts/write_namespaces.py. To change a name, edit its @export and run that script.
# ruff: noqa: I001, F401, RUF100
# fmt: off

import typing as _typing

from tflite_edu._names import explain_missing as _explain_missing
from tflite_edu.compat.v1.keras import (
    activations, backend, callbacks, initializers, layers, losses, metrics, models, optimizers, regularizers,
    utils,
)

if _typing.TYPE_CHECKING:
    from tflite_edu.models.layer import Layer
    from tflite_edu.models.layer_graph import Input
    from tflite_edu.models.model import Model, Sequential
    from tflite_edu.models.symbolic import KerasTensor

__all__ = [
    "Input", "KerasTensor", "Layer", "Model", "Sequential", "activations", "backend", "callbacks",
    "initializers", "layers", "losses", "metrics", "models", "optimizers", "regularizers", "utils",
]

__getattr__ = _explain_missing(__name__, {
    "Input": "models.layer_graph.Input", "KerasTensor": "models.symbolic.KerasTensor",
    "Layer": "models.layer.Layer", "Model": "models.model.Model", "Sequential": "models.model.Sequential",
})

__dir__ = __all__.copy
