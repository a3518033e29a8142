"""TensorFlow 2.21's names, on a small engine that you can read: `import tflite_edu as tf`.

`release` and `use_release` give an older release's names and behaviour.
"""

# Written by scripts/write_namespaces.py. To change a name, edit its @export and run that script.
# ruff: noqa: I001, F401, RUF100
# fmt: off

import typing as _typing

from tflite_edu import (
    autograph, bitwise, compat, config, debugging, dtypes, errors, linalg, math, nest, nn, ragged, random,
    signal, sparse, strings, test, train, version,
)
from tflite_edu._aliasing import as_tensorflow
from tflite_edu._names import explain_missing as _explain_missing
from tflite_edu._releases import release, use_release
from tflite_edu.core.autodiff.backprop import UnconnectedGradients, gradients
from tflite_edu.core.autodiff.indexed_slices import IndexedSlices, IndexedSlicesSpec
from tflite_edu.core.autodiff.tape import GradientTape
from tflite_edu.core.context import executing_eagerly
from tflite_edu.core.devices import device
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.graph.graph import Graph, Operation
from tflite_edu.core.graph.scopes import control_dependencies, name_scope
from tflite_edu.core.logs import get_logger
from tflite_edu.core.releases import VERSION as __version__
from tflite_edu.core.tracing.function import function
from tflite_edu.core.values.composite import is_tensor
from tflite_edu.core.values.dtypes import (
    DType, as_dtype, bfloat16, bool_ as bool, complex128, complex64, float64 as double, float16, float32,
    float64, float16 as half, int16, int32, int64, int8, string, uint16, uint32, uint64, uint8,
)
from tflite_edu.core.values.shapes import TensorShape
from tflite_edu.core.values.specs import TensorSpec, TypeSpec
from tflite_edu.core.values.tensor import Tensor
from tflite_edu.core.variables.variable import Variable
from tflite_edu.ops.array.broadcasting import broadcast_dynamic_shape, broadcast_static_shape, broadcast_to
from tflite_edu.ops.array.creation import constant, fill, ones, ones_like, zeros, zeros_like
from tflite_edu.ops.array.indexing import (
    boolean_mask, gather, gather_nd, scatter_nd, tensor_scatter_nd_update,
)
from tflite_edu.ops.array.joining import concat, split, stack, unstack
from tflite_edu.ops.array.measuring import rank, shape, shape_n, size
from tflite_edu.ops.array.partitions import dynamic_partition, dynamic_stitch
from tflite_edu.ops.array.ranges import linspace, meshgrid, one_hot, range, sequence_mask
from tflite_edu.ops.array.rearranging import pad, repeat, reverse, roll, tile
from tflite_edu.ops.array.reshaping import ensure_shape, expand_dims, identity, reshape, squeeze, transpose
from tflite_edu.ops.array.scattering import (
    tensor_scatter_nd_add, tensor_scatter_nd_max, tensor_scatter_nd_min, tensor_scatter_nd_sub,
)
from tflite_edu.ops.array.selection import where
from tflite_edu.ops.array.sequences import reverse_sequence, unique, unique_with_counts, unravel_index
from tflite_edu.ops.array.slicing import NEWAXIS as newaxis, slice, strided_slice
from tflite_edu.ops.array.sorting import argsort, searchsorted, sort
from tflite_edu.ops.array.strings import as_string
from tflite_edu.ops.control.assertions import Assert
from tflite_edu.ops.control.branches import case, cond, switch_case
from tflite_edu.ops.control.custom_gradients import custom_gradient, grad_pass_through, stop_gradient
from tflite_edu.ops.control.loops import while_loop
from tflite_edu.ops.control.ordering import group, identity_n, no_op, tuple
from tflite_edu.ops.control.printing import print, timestamp
from tflite_edu.ops.control.python_calls import numpy_function, py_function
from tflite_edu.ops.linalg.eigenvalues import eig, eigvals
from tflite_edu.ops.linalg.matrices import eye
from tflite_edu.ops.linalg.matrix_functions import sqrtm as matrix_square_root
from tflite_edu.ops.linalg.norms import norm
from tflite_edu.ops.linalg.products import einsum, matmul, tensordot
from tflite_edu.ops.math.arithmetic import (
    abs, add, add_n, maximum, minimum, multiply, negative, pow, scalar_mul, sign, square, subtract,
)
from tflite_edu.ops.math.bitwise import bitcast
from tflite_edu.ops.math.casting import cast
from tflite_edu.ops.math.clipping import clip_by_global_norm, clip_by_norm, clip_by_value, saturate_cast
from tflite_edu.ops.math.complex_numbers import complex
from tflite_edu.ops.math.counting import histogram_fixed_width
from tflite_edu.ops.math.division import divide, realdiv, truediv, truncatediv, truncatemod
from tflite_edu.ops.math.elementary import (
    acos, acosh, asin, asinh, atan, atan2, atanh, cos, cosh, exp, sin, sinh, sqrt, tan, tanh,
)
from tflite_edu.ops.math.extrema import argmax, argmin
from tflite_edu.ops.math.logic import (
    equal, greater, greater_equal, less, less_equal, logical_and, logical_not, logical_or, not_equal,
)
from tflite_edu.ops.math.reductions import (
    reduce_all, reduce_any, reduce_max, reduce_mean, reduce_min, reduce_prod, reduce_sum,
)
from tflite_edu.ops.math.rounding import floor, round
from tflite_edu.ops.math.scans import cumsum
from tflite_edu.ops.math.statistics import reduce_logsumexp
from tflite_edu.ops.nn.activations import sigmoid
from tflite_edu.ops.sparse.sparse_ops import edit_distance
from tflite_edu.ops.sparse.sparse_tensor import SparseTensor, SparseTensorSpec
from tflite_edu.training.initializers import (
    Constant as constant_initializer, Ones as ones_initializer, RandomNormal as random_normal_initializer,
    RandomUniform as random_uniform_initializer, Zeros as zeros_initializer,
)

if _typing.TYPE_CHECKING:
    from tflite_edu import data, image, initializers, keras, losses, metrics, optimizers
    from tflite_edu.library.debugging.comparisons import assert_equal, assert_greater, assert_less
    from tflite_edu.library.debugging.shapes import assert_rank
    from tflite_edu.library.device_specs import DeviceSpec
    from tflite_edu.library.hessians import hessians
    from tflite_edu.library.mapping import foldl, foldr, map_fn, scan, vectorized_map
    from tflite_edu.library.module import Module
    from tflite_edu.library.ragged.ragged_tensor import RaggedTensor
    from tflite_edu.library.ragged.spec import RaggedTensorSpec
    from tflite_edu.library.tensor_array import TensorArray, TensorArraySpec
    from tflite_edu.library.tracing_tools import (
        get_static_value, init_scope, inside_function, is_symbolic_tensor, type_spec_from_value,
    )

__all__ = [
    "Assert", "DType", "DeviceSpec", "GradientTape", "Graph", "IndexedSlices", "IndexedSlicesSpec", "Module",
    "Operation", "RaggedTensor", "RaggedTensorSpec", "SparseTensor", "SparseTensorSpec", "Tensor",
    "TensorArray", "TensorArraySpec", "TensorShape", "TensorSpec", "TypeSpec", "UnconnectedGradients",
    "Variable", "abs", "acos", "acosh", "add", "add_n", "argmax", "argmin", "argsort", "as_dtype",
    "as_string", "as_tensorflow", "asin", "asinh", "assert_equal", "assert_greater", "assert_less",
    "assert_rank", "atan", "atan2", "atanh", "autograph", "bfloat16", "bitcast", "bitwise", "bool",
    "boolean_mask", "broadcast_dynamic_shape", "broadcast_static_shape", "broadcast_to", "case", "cast",
    "clip_by_global_norm", "clip_by_norm", "clip_by_value", "compat", "complex", "complex128", "complex64",
    "concat", "cond", "config", "constant", "constant_initializer", "control_dependencies",
    "convert_to_tensor", "cos", "cosh", "cumsum", "custom_gradient", "data", "debugging", "device", "divide",
    "double", "dtypes", "dynamic_partition", "dynamic_stitch", "edit_distance", "eig", "eigvals", "einsum",
    "ensure_shape", "equal", "errors", "executing_eagerly", "exp", "expand_dims", "eye", "fill", "float16",
    "float32", "float64", "floor", "foldl", "foldr", "function", "gather", "gather_nd", "get_logger",
    "get_static_value", "grad_pass_through", "gradients", "greater", "greater_equal", "group", "half",
    "hessians", "histogram_fixed_width", "identity", "identity_n", "image", "init_scope", "initializers",
    "inside_function", "int16", "int32", "int64", "int8", "is_symbolic_tensor", "is_tensor", "keras", "less",
    "less_equal", "linalg", "linspace", "logical_and", "logical_not", "logical_or", "losses", "map_fn",
    "math", "matmul", "matrix_square_root", "maximum", "meshgrid", "metrics", "minimum", "multiply",
    "name_scope", "negative", "nest", "newaxis", "nn", "no_op", "norm", "not_equal", "numpy_function",
    "one_hot", "ones", "ones_initializer", "ones_like", "optimizers", "pad", "pow", "print", "py_function",
    "ragged", "random", "random_normal_initializer", "random_uniform_initializer", "range", "rank", "realdiv",
    "reduce_all", "reduce_any", "reduce_logsumexp", "reduce_max", "reduce_mean", "reduce_min", "reduce_prod",
    "reduce_sum", "release", "repeat", "reshape", "reverse", "reverse_sequence", "roll", "round",
    "saturate_cast", "scalar_mul", "scan", "scatter_nd", "searchsorted", "sequence_mask", "shape", "shape_n",
    "sigmoid", "sign", "signal", "sin", "sinh", "size", "slice", "sort", "sparse", "split", "sqrt", "square",
    "squeeze", "stack", "stop_gradient", "strided_slice", "string", "strings", "subtract", "switch_case",
    "tan", "tanh", "tensor_scatter_nd_add", "tensor_scatter_nd_max", "tensor_scatter_nd_min",
    "tensor_scatter_nd_sub", "tensor_scatter_nd_update", "tensordot", "test", "tile", "timestamp", "train",
    "transpose", "truediv", "truncatediv", "truncatemod", "tuple", "type_spec_from_value", "uint16", "uint32",
    "uint64", "uint8", "unique", "unique_with_counts", "unravel_index", "unstack", "use_release",
    "vectorized_map", "version", "where", "while_loop", "zeros", "zeros_initializer", "zeros_like",
]

__getattr__ = _explain_missing(__name__, {
    "DeviceSpec": "library.device_specs.DeviceSpec", "Module": "library.module.Module",
    "RaggedTensor": "library.ragged.ragged_tensor.RaggedTensor",
    "RaggedTensorSpec": "library.ragged.spec.RaggedTensorSpec",
    "TensorArray": "library.tensor_array.TensorArray",
    "TensorArraySpec": "library.tensor_array.TensorArraySpec",
    "assert_equal": "library.debugging.comparisons.assert_equal",
    "assert_greater": "library.debugging.comparisons.assert_greater",
    "assert_less": "library.debugging.comparisons.assert_less",
    "assert_rank": "library.debugging.shapes.assert_rank", "data": "data.", "foldl": "library.mapping.foldl",
    "foldr": "library.mapping.foldr", "get_static_value": "library.tracing_tools.get_static_value",
    "hessians": "library.hessians.hessians", "image": "image.",
    "init_scope": "library.tracing_tools.init_scope", "initializers": "initializers.",
    "inside_function": "library.tracing_tools.inside_function",
    "is_symbolic_tensor": "library.tracing_tools.is_symbolic_tensor", "keras": "keras.", "losses": "losses.",
    "map_fn": "library.mapping.map_fn", "metrics": "metrics.", "optimizers": "optimizers.",
    "scan": "library.mapping.scan", "type_spec_from_value": "library.tracing_tools.type_spec_from_value",
    "vectorized_map": "library.mapping.vectorized_map",
})

__dir__ = __all__.copy
