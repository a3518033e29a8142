"""`tf.losses`: loss functions."""

# Written by scripts/write_namespaces.py. To change a name, edit its @export and run that script.
# ruff: noqa: I001, F401, RUF100
# fmt: off

from tflite_edu._names import explain_missing as _explain_missing
from tflite_edu.ops.nn.mean_losses import (
    mean_squared_error as MSE, mean_squared_error, mean_squared_error as mse,
)

__all__ = ["MSE", "mean_squared_error", "mse"]

__getattr__ = _explain_missing(__name__)
