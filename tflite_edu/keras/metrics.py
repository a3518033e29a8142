"""`tf.keras.metrics`: measures of how well a model does."""

# Written by scripts/write_namespaces.py. To change a name, edit its @export and run that script.
# ruff: noqa: I001, F401, RUF100
# fmt: off

import typing as _typing

from tflite_edu._names import explain_missing as _explain_missing

if _typing.TYPE_CHECKING:
    from tflite_edu.models.losses import (
        mean_absolute_error as MAE, mean_squared_error as MSE, binary_crossentropy, categorical_crossentropy,
        huber, mean_absolute_error as mae, mean_absolute_error, mean_squared_error, mean_squared_error as mse,
        sparse_categorical_crossentropy,
    )
    from tflite_edu.models.metrics import (
        Accuracy, BinaryAccuracy, CategoricalAccuracy, Mean, MeanAbsoluteError, MeanMetricWrapper,
        MeanSquaredError, Metric, Precision, Recall, RootMeanSquaredError, SparseCategoricalAccuracy,
        binary_accuracy, categorical_accuracy, sparse_categorical_accuracy,
    )

__all__ = [
    "Accuracy", "BinaryAccuracy", "CategoricalAccuracy", "MAE", "MSE", "Mean", "MeanAbsoluteError",
    "MeanMetricWrapper", "MeanSquaredError", "Metric", "Precision", "Recall", "RootMeanSquaredError",
    "SparseCategoricalAccuracy", "binary_accuracy", "binary_crossentropy", "categorical_accuracy",
    "categorical_crossentropy", "huber", "mae", "mean_absolute_error", "mean_squared_error", "mse",
    "sparse_categorical_accuracy", "sparse_categorical_crossentropy",
]

__getattr__ = _explain_missing(__name__, {
    "Accuracy": "models.metrics.Accuracy", "BinaryAccuracy": "models.metrics.BinaryAccuracy",
    "CategoricalAccuracy": "models.metrics.CategoricalAccuracy", "MAE": "models.losses.mean_absolute_error",
    "MSE": "models.losses.mean_squared_error", "Mean": "models.metrics.Mean",
    "MeanAbsoluteError": "models.metrics.MeanAbsoluteError",
    "MeanMetricWrapper": "models.metrics.MeanMetricWrapper",
    "MeanSquaredError": "models.metrics.MeanSquaredError", "Metric": "models.metrics.Metric",
    "Precision": "models.metrics.Precision", "Recall": "models.metrics.Recall",
    "RootMeanSquaredError": "models.metrics.RootMeanSquaredError",
    "SparseCategoricalAccuracy": "models.metrics.SparseCategoricalAccuracy",
    "binary_accuracy": "models.metrics.binary_accuracy",
    "binary_crossentropy": "models.losses.binary_crossentropy",
    "categorical_accuracy": "models.metrics.categorical_accuracy",
    "categorical_crossentropy": "models.losses.categorical_crossentropy", "huber": "models.losses.huber",
    "mae": "models.losses.mean_absolute_error", "mean_absolute_error": "models.losses.mean_absolute_error",
    "mean_squared_error": "models.losses.mean_squared_error", "mse": "models.losses.mean_squared_error",
    "sparse_categorical_accuracy": "models.metrics.sparse_categorical_accuracy",
    "sparse_categorical_crossentropy": "models.losses.sparse_categorical_crossentropy",
})

__dir__ = __all__.copy
