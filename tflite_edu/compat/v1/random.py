"""`tf.random` as 1.x had it: random tensors."""

from tflite_edu._names import explain_missing as _explain_missing
from tflite_edu.ops.random.distributions import (
    normal,
    set_seed as set_random_seed,
    shuffle,
    truncated_normal,
    uniform,
)

__all__ = ["normal", "set_random_seed", "shuffle", "truncated_normal", "uniform"]

__getattr__ = _explain_missing(__name__)
