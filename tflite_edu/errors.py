"""`tf.errors`: the errors that ops raise while they run."""

# Written by scripts/write_namespaces.py. To change a name, edit its @export and run that script.
# ruff: noqa: I001, F401, RUF100
# fmt: off

from tflite_edu._names import explain_missing as _explain_missing
from tflite_edu.core.errors import (
    DataLossError, FailedPreconditionError, InvalidArgumentError, NotFoundError, OpError,
    OperatorNotAllowedInGraphError, OutOfRangeError, ResourceExhaustedError, UnimplementedError, UnknownError,
)

__all__ = [
    "DataLossError", "FailedPreconditionError", "InvalidArgumentError", "NotFoundError", "OpError",
    "OperatorNotAllowedInGraphError", "OutOfRangeError", "ResourceExhaustedError", "UnimplementedError",
    "UnknownError",
]

__getattr__ = _explain_missing(__name__)
