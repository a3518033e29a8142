"""`tf.errors` as 1.x had it: the errors that ops raise while they run."""

from tflite_edu._names import explain_missing as _explain_missing
from tflite_edu.core.errors import (
    FailedPreconditionError,
    InvalidArgumentError,
    NotFoundError,
    OpError,
    OutOfRangeError,
    ResourceExhaustedError,
    UnimplementedError,
)

__all__ = [
    "FailedPreconditionError", "InvalidArgumentError", "NotFoundError", "OpError", "OutOfRangeError",
    "ResourceExhaustedError", "UnimplementedError",
]  # fmt: skip

__getattr__ = _explain_missing(__name__)
