"""The ops, one file a family. Internal: use them under TensorFlow's names.

Gradients are written in ops, so families need each other. They import each other as modules, and look
inside only when called, which makes the circle harmless.

The layers below need a few ops too: `a + b` is a method of tensors, and `add` is built on tensors. They call
the ones that are imported here, as `ops.add_operator`, and can reach no others.
"""

from tflite_edu.ops.array.creation import ones_like, zeros_like
from tflite_edu.ops.array.indexing import SCATTER_IN_PLACE, gather
from tflite_edu.ops.array.joining import concat, pack_nested, stack
from tflite_edu.ops.array.measuring import shape, size
from tflite_edu.ops.array.ranges import one_hot, range
from tflite_edu.ops.array.reshaping import identity, reshape, transpose
from tflite_edu.ops.array.slicing import flat_updates, getitem
from tflite_edu.ops.control.tensor_lists import add_lists, empty_list
from tflite_edu.ops.linalg.products import matmul_operator
from tflite_edu.ops.math.arithmetic import (
    abs,
    add_operator,
    multiply_operator,
    negative,
    pow,
    reflected,
    subtract,
)
from tflite_edu.ops.math.casting import cast
from tflite_edu.ops.math.complex_numbers import conj
from tflite_edu.ops.math.division import floordiv, floormod, truediv
from tflite_edu.ops.math.logic import (
    and_operator,
    equality_operator,
    greater,
    greater_equal,
    invert_operator,
    less,
    less_equal,
    or_operator,
    xor_operator,
)
from tflite_edu.ops.math.reductions import reduce_mean, reduce_sum
from tflite_edu.ops.math.segments import unsorted_segment_sum

__all__ = [
    "SCATTER_IN_PLACE",
    "abs",
    "add_lists",
    "add_operator",
    "and_operator",
    "cast",
    "concat",
    "conj",
    "empty_list",
    "equality_operator",
    "flat_updates",
    "floordiv",
    "floormod",
    "gather",
    "getitem",
    "greater",
    "greater_equal",
    "identity",
    "invert_operator",
    "less",
    "less_equal",
    "matmul_operator",
    "multiply_operator",
    "negative",
    "one_hot",
    "ones_like",
    "or_operator",
    "pack_nested",
    "pow",
    "range",
    "reduce_mean",
    "reduce_sum",
    "reflected",
    "reshape",
    "shape",
    "size",
    "stack",
    "subtract",
    "transpose",
    "truediv",
    "unsorted_segment_sum",
    "xor_operator",
    "zeros_like",
]
