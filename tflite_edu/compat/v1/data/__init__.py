"""`tf.data` as 1.x had it: pipelines that feed a model."""

# Written by scripts/write_namespaces.py. To change a name, edit its @export and run that script.
# ruff: noqa: I001, F401, RUF100
# fmt: off

import typing as _typing

from tflite_edu._names import explain_missing as _explain_missing
from tflite_edu.compat.v1.data import experimental

if _typing.TYPE_CHECKING:
    from tflite_edu.library.data.dataset import Dataset, DatasetSpec, TextLineDataset
    from tflite_edu.library.data.iterators import (
        Iterator, make_initializable_iterator, make_one_shot_iterator,
    )

__all__ = [
    "Dataset", "DatasetSpec", "Iterator", "TextLineDataset", "experimental", "make_initializable_iterator",
    "make_one_shot_iterator",
]

__getattr__ = _explain_missing(__name__, {
    "Dataset": "library.data.dataset.Dataset", "DatasetSpec": "library.data.dataset.DatasetSpec",
    "Iterator": "library.data.iterators.Iterator", "TextLineDataset": "library.data.dataset.TextLineDataset",
    "make_initializable_iterator": "library.data.iterators.make_initializable_iterator",
    "make_one_shot_iterator": "library.data.iterators.make_one_shot_iterator",
})

__dir__ = __all__.copy
