"""`tf.random` as 1.x had it: random tensors."""

# Written by scripts/write_namespaces.py. To change a name, edit its @export and run that script.
# ruff: noqa: I001, F401, RUF100
# fmt: off

from tflite_edu._names import explain_missing as _explain_missing
from tflite_edu.ops.random.distributions import (
    normal, set_seed as set_random_seed, shuffle, truncated_normal, uniform,
)

__all__ = ["normal", "set_random_seed", "shuffle", "truncated_normal", "uniform"]

__getattr__ = _explain_missing(__name__)
