"""`tf.ragged` as 1.x had it: tensors whose rows differ in length."""

# Written by scripts/write_namespaces.py. To change a name, edit its @export and run that script.
# ruff: noqa: I001, F401, RUF100
# fmt: off

import typing as _typing

from tflite_edu._names import explain_missing as _explain_missing

if _typing.TYPE_CHECKING:
    from tflite_edu.library.ragged.creation import (
        constant, constant_value, placeholder, range, row_splits_to_segment_ids, segment_ids_to_row_splits,
    )
    from tflite_edu.library.ragged.elementwise import map_flat_values
    from tflite_edu.library.ragged.gathering import boolean_mask, stack_dynamic_partitions
    from tflite_edu.library.ragged.joining import stack
    from tflite_edu.library.ragged.ragged_tensor import RaggedTensorValue

__all__ = [
    "RaggedTensorValue", "boolean_mask", "constant", "constant_value", "map_flat_values", "placeholder",
    "range", "row_splits_to_segment_ids", "segment_ids_to_row_splits", "stack", "stack_dynamic_partitions",
]

__getattr__ = _explain_missing(__name__, {
    "RaggedTensorValue": "library.ragged.ragged_tensor.RaggedTensorValue",
    "boolean_mask": "library.ragged.gathering.boolean_mask", "constant": "library.ragged.creation.constant",
    "constant_value": "library.ragged.creation.constant_value",
    "map_flat_values": "library.ragged.elementwise.map_flat_values",
    "placeholder": "library.ragged.creation.placeholder", "range": "library.ragged.creation.range",
    "row_splits_to_segment_ids": "library.ragged.creation.row_splits_to_segment_ids",
    "segment_ids_to_row_splits": "library.ragged.creation.segment_ids_to_row_splits",
    "stack": "library.ragged.joining.stack",
    "stack_dynamic_partitions": "library.ragged.gathering.stack_dynamic_partitions",
})

__dir__ = __all__.copy
