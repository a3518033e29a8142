"""`tf.losses` as 1.x had it: loss functions."""

# Written by scripts/write_namespaces.py. To change a name, edit its @export and run that script.
# ruff: noqa: I001, F401, RUF100
# fmt: off

from tflite_edu._names import explain_missing as _explain_missing
from tflite_edu.ops.nn.mean_losses import (
    mean_squared_error_v1 as mean_squared_error, sigmoid_cross_entropy, softmax_cross_entropy,
    sparse_softmax_cross_entropy,
)

__all__ = [
    "mean_squared_error", "sigmoid_cross_entropy", "softmax_cross_entropy", "sparse_softmax_cross_entropy",
]

__getattr__ = _explain_missing(__name__)
