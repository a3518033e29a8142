"""`tf.keras.regularizers` as 1.x had it: penalties for large weights."""

# Written by scripts/write_namespaces.py. To change a name, edit its @export and run that script.
# ruff: noqa: I001, F401, RUF100
# fmt: off

import typing as _typing

from tflite_edu._names import explain_missing as _explain_missing

if _typing.TYPE_CHECKING:
    from tflite_edu.models.regularizers import L1, L1L2, L2, Regularizer, L1 as l1, L1L2 as l1_l2, L2 as l2

__all__ = ["L1", "L1L2", "L2", "Regularizer", "l1", "l1_l2", "l2"]

__getattr__ = _explain_missing(__name__, {
    "L1": "models.regularizers.L1", "L1L2": "models.regularizers.L1L2", "L2": "models.regularizers.L2",
    "Regularizer": "models.regularizers.Regularizer", "l1": "models.regularizers.L1",
    "l1_l2": "models.regularizers.L1L2", "l2": "models.regularizers.L2",
})

__dir__ = __all__.copy
