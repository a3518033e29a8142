"""Ragged tensors: those whose rows differ in length. Read partition.py, ragged_tensor.py, then structure.py.

A ragged tensor is its `values`, all rows end to end, and a partition that says where each row starts. The
values may be ragged in their turn. So most functions deal with the outer rows, and recurse on the values.

Importing the package gives the ordinary ops their ragged forms: see core/dispatch/overloads.py.
"""

from tflite_edu.library.ragged import (
    conversions,
    elementwise,
    gathering,
    joining,
    printing,
    reductions,
    shapes,
    slicing,
    spec,
    structure,
)

__all__ = [
    "conversions",
    "elementwise",
    "gathering",
    "joining",
    "printing",
    "reductions",
    "shapes",
    "slicing",
    "spec",
    "structure",
]
