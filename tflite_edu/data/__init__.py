"""`tf.data`: pipelines that feed a model."""

# Written by scripts/write_namespaces.py. To change a name, edit its @export and run that script.
# ruff: noqa: I001, F401, RUF100
# fmt: off

import typing as _typing

from tflite_edu._names import explain_missing as _explain_missing
from tflite_edu.data import experimental

if _typing.TYPE_CHECKING:
    from tflite_edu.library.data.dataset import (
        AUTOTUNE, Dataset, DatasetSpec, INFINITE_CARDINALITY, TextLineDataset, UNKNOWN_CARDINALITY,
    )
    from tflite_edu.library.data.iterators import Iterator, IteratorSpec

__all__ = [
    "AUTOTUNE", "Dataset", "DatasetSpec", "INFINITE_CARDINALITY", "Iterator", "IteratorSpec",
    "TextLineDataset", "UNKNOWN_CARDINALITY", "experimental",
]

__getattr__ = _explain_missing(__name__, {
    "AUTOTUNE": "library.data.dataset.AUTOTUNE", "Dataset": "library.data.dataset.Dataset",
    "DatasetSpec": "library.data.dataset.DatasetSpec",
    "INFINITE_CARDINALITY": "library.data.dataset.INFINITE_CARDINALITY",
    "Iterator": "library.data.iterators.Iterator", "IteratorSpec": "library.data.iterators.IteratorSpec",
    "TextLineDataset": "library.data.dataset.TextLineDataset",
    "UNKNOWN_CARDINALITY": "library.data.dataset.UNKNOWN_CARDINALITY",
})

__dir__ = __all__.copy
