"""`tf.nest`: lists, tuples and dicts within each other."""

# Written by scripts/write_namespaces.py. To change a name, edit its @export and run that script.
# ruff: noqa: I001, F401, RUF100
# fmt: off

import typing as _typing

from tflite_edu._names import explain_missing as _explain_missing

if _typing.TYPE_CHECKING:
    from tflite_edu.library.nests import (
        assert_same_structure, flatten, is_nested, map_structure, pack_sequence_as,
    )

__all__ = ["assert_same_structure", "flatten", "is_nested", "map_structure", "pack_sequence_as"]

__getattr__ = _explain_missing(__name__, {
    "assert_same_structure": "library.nests.assert_same_structure", "flatten": "library.nests.flatten",
    "is_nested": "library.nests.is_nested", "map_structure": "library.nests.map_structure",
    "pack_sequence_as": "library.nests.pack_sequence_as",
})

__dir__ = __all__.copy
