"""`tf.data.experimental` as 1.x had it: older spellings."""

# Written by scripts/write_namespaces.py. To change a name, edit its @export and run that script.
# ruff: noqa: I001, F401, RUF100
# fmt: off

import typing as _typing

from tflite_edu._names import explain_missing as _explain_missing

if _typing.TYPE_CHECKING:
    from tflite_edu.library.data.dataset import (
        AUTOTUNE, INFINITE_CARDINALITY, UNKNOWN_CARDINALITY, cardinality, dense_to_ragged_batch,
    )

__all__ = ["AUTOTUNE", "INFINITE_CARDINALITY", "UNKNOWN_CARDINALITY", "cardinality", "dense_to_ragged_batch"]

__getattr__ = _explain_missing(__name__, {
    "AUTOTUNE": "library.data.dataset.AUTOTUNE",
    "INFINITE_CARDINALITY": "library.data.dataset.INFINITE_CARDINALITY",
    "UNKNOWN_CARDINALITY": "library.data.dataset.UNKNOWN_CARDINALITY",
    "cardinality": "library.data.dataset.cardinality",
    "dense_to_ragged_batch": "library.data.dataset.dense_to_ragged_batch",
})

__dir__ = __all__.copy
