"""`tf.losses`: loss functions."""

from tflite_edu._names import explain_missing as _explain_missing
from tflite_edu.ops.losses import mean_squared_error, mean_squared_error as MSE

__all__ = [
    "MSE", "mean_squared_error",
]  # fmt: skip

__getattr__ = _explain_missing(__name__)
