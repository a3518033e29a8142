"""`tf.train` as 1.x had it: optimizers."""

from tflite_edu._names import explain_missing as _explain_missing
from tflite_edu.training.optimizers import (
    AdagradOptimizer,
    AdamOptimizer,
    GradientDescentOptimizer,
    MomentumOptimizer,
    Optimizer,
    RMSPropOptimizer,
    exponential_decay,
    get_or_create_global_step,
)

__all__ = [
    "AdagradOptimizer", "AdamOptimizer", "GradientDescentOptimizer", "MomentumOptimizer", "Optimizer",
    "RMSPropOptimizer", "exponential_decay", "get_or_create_global_step",
]  # fmt: skip

__getattr__ = _explain_missing(__name__)
