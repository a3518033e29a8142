"""`tf.logging` as 1.x had it: a thin layer over Python's logging."""

# Written by scripts/write_namespaces.py. To change a name, edit its @export and run that script.
# ruff: noqa: I001, F401, RUF100
# fmt: off

from tflite_edu._names import explain_missing as _explain_missing
from tflite_edu.core.logs import (
    DEBUG, ERROR, FATAL, INFO, WARN, debug, error, get_verbosity, info, set_verbosity, warning as warn,
    warning,
)

__all__ = [
    "DEBUG", "ERROR", "FATAL", "INFO", "WARN", "debug", "error", "get_verbosity", "info", "set_verbosity",
    "warn", "warning",
]

__getattr__ = _explain_missing(__name__)
