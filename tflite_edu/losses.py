"""`tf.losses`: loss functions."""

# Written by scripts/write_namespaces.py. To change a name, edit its @export and run that script.
# ruff: noqa: I001, F401, RUF100
# fmt: off

import typing as _typing

from tflite_edu._names import explain_missing as _explain_missing

if _typing.TYPE_CHECKING:
    from tflite_edu.models.losses import (
        BinaryCrossentropy, CategoricalCrossentropy, Huber, Loss, mean_absolute_error as MAE,
        mean_squared_error as MSE, MeanAbsoluteError, MeanSquaredError, Reduction,
        SparseCategoricalCrossentropy, binary_crossentropy, categorical_crossentropy, huber,
        mean_absolute_error as mae, mean_absolute_error, mean_squared_error, mean_squared_error as mse,
        sparse_categorical_crossentropy,
    )

__all__ = [
    "BinaryCrossentropy", "CategoricalCrossentropy", "Huber", "Loss", "MAE", "MSE", "MeanAbsoluteError",
    "MeanSquaredError", "Reduction", "SparseCategoricalCrossentropy", "binary_crossentropy",
    "categorical_crossentropy", "huber", "mae", "mean_absolute_error", "mean_squared_error", "mse",
    "sparse_categorical_crossentropy",
]

__getattr__ = _explain_missing(__name__, {
    "BinaryCrossentropy": "models.losses.BinaryCrossentropy",
    "CategoricalCrossentropy": "models.losses.CategoricalCrossentropy", "Huber": "models.losses.Huber",
    "Loss": "models.losses.Loss", "MAE": "models.losses.mean_absolute_error",
    "MSE": "models.losses.mean_squared_error", "MeanAbsoluteError": "models.losses.MeanAbsoluteError",
    "MeanSquaredError": "models.losses.MeanSquaredError", "Reduction": "models.losses.Reduction",
    "SparseCategoricalCrossentropy": "models.losses.SparseCategoricalCrossentropy",
    "binary_crossentropy": "models.losses.binary_crossentropy",
    "categorical_crossentropy": "models.losses.categorical_crossentropy", "huber": "models.losses.huber",
    "mae": "models.losses.mean_absolute_error", "mean_absolute_error": "models.losses.mean_absolute_error",
    "mean_squared_error": "models.losses.mean_squared_error", "mse": "models.losses.mean_squared_error",
    "sparse_categorical_crossentropy": "models.losses.sparse_categorical_crossentropy",
})

__dir__ = __all__.copy
