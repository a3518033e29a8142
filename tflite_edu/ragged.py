"""`tf.ragged`: tensors whose rows differ in length."""

# Written by scripts/write_namespaces.py. To change a name, edit its @export and run that script.
# ruff: noqa: I001, F401, RUF100
# fmt: off

import typing as _typing

from tflite_edu._names import explain_missing as _explain_missing

if _typing.TYPE_CHECKING:
    from tflite_edu.library.ragged.creation import (
        constant, range, row_splits_to_segment_ids, segment_ids_to_row_splits,
    )
    from tflite_edu.library.ragged.crosses import cross, cross_hashed
    from tflite_edu.library.ragged.elementwise import map_flat_values
    from tflite_edu.library.ragged.gathering import boolean_mask, stack_dynamic_partitions
    from tflite_edu.library.ragged.joining import stack

__all__ = [
    "boolean_mask", "constant", "cross", "cross_hashed", "map_flat_values", "range",
    "row_splits_to_segment_ids", "segment_ids_to_row_splits", "stack", "stack_dynamic_partitions",
]

__getattr__ = _explain_missing(__name__, {
    "boolean_mask": "library.ragged.gathering.boolean_mask", "constant": "library.ragged.creation.constant",
    "cross": "library.ragged.crosses.cross", "cross_hashed": "library.ragged.crosses.cross_hashed",
    "map_flat_values": "library.ragged.elementwise.map_flat_values", "range": "library.ragged.creation.range",
    "row_splits_to_segment_ids": "library.ragged.creation.row_splits_to_segment_ids",
    "segment_ids_to_row_splits": "library.ragged.creation.segment_ids_to_row_splits",
    "stack": "library.ragged.joining.stack",
    "stack_dynamic_partitions": "library.ragged.gathering.stack_dynamic_partitions",
})

__dir__ = __all__.copy
