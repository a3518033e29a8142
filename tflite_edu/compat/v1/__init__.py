"""1.15's names and signatures, as in `tensorflow.compat.v1`. `disable_v2_behavior()` turns on graphs."""

# Written by scripts/write_namespaces.py. To change a name, edit its @export and run that script.
# ruff: noqa: I001, F401, RUF100
# fmt: off

import typing as _typing

from tflite_edu import compat
from tflite_edu._names import explain_missing as _explain_missing
from tflite_edu.compat.v1 import (
    autograph, bitwise, config, debugging, dtypes, errors, linalg, logging, math, nest, nn, ragged, random,
    signal, sparse, spectral, strings, test, train, version,
)
from tflite_edu.core.autodiff.backprop import UnconnectedGradients, gradients_v1 as gradients
from tflite_edu.core.autodiff.indexed_slices import IndexedSlices, IndexedSlicesSpec
from tflite_edu.core.autodiff.tape import GradientTape
from tflite_edu.core.context import executing_eagerly
from tflite_edu.core.devices import device_v1 as device
from tflite_edu.core.dispatch.converting import convert_to_tensor_v1 as convert_to_tensor
from tflite_edu.core.graph.graph import Graph, GraphKeys, Operation, get_default_graph, reset_default_graph
from tflite_edu.core.graph.scopes import control_dependencies, name_scope_v1 as name_scope
from tflite_edu.core.graph.session import InteractiveSession, Session, get_default_session
from tflite_edu.core.graph.session_config import ConfigProto, GPUOptions
from tflite_edu.core.logs import get_logger
from tflite_edu.core.modes import (
    disable_eager_execution, disable_v2_behavior, enable_eager_execution, enable_v2_behavior,
)
from tflite_edu.core.releases import VERSION, VERSION as __version__
from tflite_edu.core.tracing.function import function_v1 as function
from tflite_edu.core.values.composite import is_tensor
from tflite_edu.core.values.dtypes import (
    DType, as_dtype, bfloat16, bool_ as bool, complex128, complex64, float64 as double, float16, float32,
    float64, float16 as half, int16, int32, int64, int8, string, uint16, uint32, uint64, uint8,
)
from tflite_edu.core.values.shapes import Dimension, TensorShape
from tflite_edu.core.values.specs import TensorSpec, TypeSpec
from tflite_edu.core.values.tensor import Tensor
from tflite_edu.ops.array.broadcasting import broadcast_dynamic_shape, broadcast_static_shape, broadcast_to
from tflite_edu.ops.array.creation import (
    constant_v1 as constant, fill, ones, ones_like_v1 as ones_like, placeholder, placeholder_with_default,
    zeros, zeros_like_v1 as zeros_like,
)
from tflite_edu.ops.array.indexing import (
    boolean_mask_v1 as boolean_mask, gather_v1 as gather, gather_nd_v1 as gather_nd,
    scatter_nd_v1 as scatter_nd, tensor_scatter_nd_update, tensor_scatter_nd_update as tensor_scatter_update,
)
from tflite_edu.ops.array.joining import concat, split, stack, unstack
from tflite_edu.ops.array.measuring import rank, shape_v1 as shape, shape_n, size_v1 as size
from tflite_edu.ops.array.partitions import dynamic_partition, dynamic_stitch
from tflite_edu.ops.array.ranges import (
    linspace as lin_space, linspace, meshgrid, one_hot, range, sequence_mask,
)
from tflite_edu.ops.array.rearranging import pad_v1 as pad, repeat, reverse, roll, tile
from tflite_edu.ops.array.reshaping import (
    ensure_shape, expand_dims_v1 as expand_dims, identity, reshape, squeeze_v1 as squeeze,
    transpose_v1 as transpose,
)
from tflite_edu.ops.array.scattering import (
    tensor_scatter_nd_add_v1 as tensor_scatter_add, tensor_scatter_nd_add_v1 as tensor_scatter_nd_add,
    tensor_scatter_nd_max, tensor_scatter_nd_min, tensor_scatter_nd_sub_v1 as tensor_scatter_nd_sub,
    tensor_scatter_nd_sub_v1 as tensor_scatter_sub,
)
from tflite_edu.ops.array.selection import where_v1 as where, where as where_v2
from tflite_edu.ops.array.sequences import (
    invert_permutation, reverse_sequence_v1 as reverse_sequence, setdiff1d, unique, unique_with_counts,
    unravel_index,
)
from tflite_edu.ops.array.slicing import NEWAXIS as newaxis, slice, strided_slice
from tflite_edu.ops.array.sorting import argsort, searchsorted, sort
from tflite_edu.ops.array.strings import as_string, to_number_v1 as string_to_number
from tflite_edu.ops.control.assertions import (
    Assert, check_numerics, assert_all_finite_v1 as verify_tensor_all_finite,
)
from tflite_edu.ops.control.branches import case, cond_v1 as cond, switch_case
from tflite_edu.ops.control.custom_gradients import custom_gradient, grad_pass_through, stop_gradient
from tflite_edu.ops.control.loops import while_loop_v1 as while_loop
from tflite_edu.ops.control.ordering import group, identity_n, no_op, tuple_v1 as tuple
from tflite_edu.ops.control.printing import Print, print, timestamp
from tflite_edu.ops.control.python_calls import (
    numpy_function_v1 as numpy_function, py_func, py_function_v1 as py_function,
)
from tflite_edu.ops.linalg.decompositions import (
    cholesky, qr, eigh as self_adjoint_eig, eigvalsh as self_adjoint_eigvals, svd,
)
from tflite_edu.ops.linalg.determinants import det as matrix_determinant
from tflite_edu.ops.linalg.diagonals import (
    tensor_diag as diag, tensor_diag_part as diag_part, diag as matrix_diag, diag_part as matrix_diag_part,
    set_diag as matrix_set_diag,
)
from tflite_edu.ops.linalg.matrices import eye, band_part as matrix_band_part, matrix_transpose, trace
from tflite_edu.ops.linalg.matrix_functions import sqrtm as matrix_square_root
from tflite_edu.ops.linalg.norms import global_norm, norm_v1 as norm
from tflite_edu.ops.linalg.products import cross, einsum, matmul_v1 as matmul, tensordot
from tflite_edu.ops.linalg.solvers import (
    cholesky_solve, inv as matrix_inverse, solve as matrix_solve, lstsq as matrix_solve_ls,
    triangular_solve as matrix_triangular_solve,
)
from tflite_edu.ops.math.arithmetic import (
    abs, accumulate_n, add, add_n, maximum, minimum, multiply, negative, pow, scalar_mul, sign, square,
    squared_difference, subtract,
)
from tflite_edu.ops.math.bitwise import bitcast
from tflite_edu.ops.math.casting import cast, to_bfloat16, to_double, to_float, to_int32, to_int64
from tflite_edu.ops.math.clipping import clip_by_global_norm, clip_by_norm, clip_by_value, saturate_cast
from tflite_edu.ops.math.complex_numbers import angle, complex, conj, imag, real
from tflite_edu.ops.math.counting import (
    bincount_v1 as bincount, confusion_matrix_v1 as confusion_matrix, histogram_fixed_width,
)
from tflite_edu.ops.math.division import (
    div, divide, floor_div, floordiv, floormod, floormod as mod, realdiv, reciprocal, truediv, truncatediv,
    truncatemod,
)
from tflite_edu.ops.math.elementary import (
    acos, acosh, asin, asinh, atan, atan2, atanh, cos, cosh, exp, expm1, log, log1p, rsqrt, sin, sinh, sqrt,
    tan, tanh,
)
from tflite_edu.ops.math.extrema import (
    argmax_v1 as arg_max, argmin_v1 as arg_min, argmax_v1 as argmax, argmin_v1 as argmin,
)
from tflite_edu.ops.math.logic import (
    equal, greater, greater_equal, is_finite, is_inf, is_nan, less, less_equal, logical_and, logical_not,
    logical_or, logical_xor, not_equal,
)
from tflite_edu.ops.math.reductions import (
    reduce_all_v1 as reduce_all, reduce_any_v1 as reduce_any, reduce_max_v1 as reduce_max,
    reduce_mean_v1 as reduce_mean, reduce_min_v1 as reduce_min, reduce_prod_v1 as reduce_prod,
    reduce_sum_v1 as reduce_sum,
)
from tflite_edu.ops.math.rounding import ceil, floor, rint, round
from tflite_edu.ops.math.scans import cumprod, cumsum
from tflite_edu.ops.math.segments import (
    segment_max, segment_mean, segment_min, segment_prod, segment_sum, unsorted_segment_max,
    unsorted_segment_mean, unsorted_segment_min, unsorted_segment_prod, unsorted_segment_sqrt_n,
    unsorted_segment_sum,
)
from tflite_edu.ops.math.sparse_segments import (
    sparse_segment_mean_v1 as sparse_segment_mean, sparse_segment_sqrt_n_v1 as sparse_segment_sqrt_n,
    sparse_segment_sum_v1 as sparse_segment_sum,
)
from tflite_edu.ops.math.special import (
    betainc, digamma, erf, erfc, igamma, igammac, lbeta, lgamma, polygamma, zeta,
)
from tflite_edu.ops.math.statistics import (
    count_nonzero_v1 as count_nonzero, reduce_logsumexp_v1 as reduce_logsumexp,
)
from tflite_edu.ops.nn.activations import log_sigmoid, sigmoid
from tflite_edu.ops.random.distributions import (
    multinomial, normal as random_normal, shuffle as random_shuffle, uniform as random_uniform,
    set_seed as set_random_seed, truncated_normal,
)
from tflite_edu.ops.sparse.sparse_ops import edit_distance, to_dense as sparse_tensor_to_dense
from tflite_edu.ops.sparse.sparse_tensor import SparseTensor, SparseTensorSpec, SparseTensorValue
from tflite_edu.training.graph_variables import (
    VariableV1 as Variable, add_to_collection, global_variables as all_variables, assign, assign_add,
    assign_sub, get_collection, global_variables, global_variables_initializer,
    global_variables_initializer as initialize_all_variables, variables_initializer as initialize_variables,
    local_variables, local_variables_initializer, trainable_variables, variables_initializer,
)
from tflite_edu.training.initializers import (
    ConstantV1 as constant_initializer, GlorotUniform as glorot_uniform_initializer,
    OnesV1 as ones_initializer, RandomNormalV1 as random_normal_initializer,
    RandomUniformV1 as random_uniform_initializer, TruncatedNormal as truncated_normal_initializer,
    ZerosV1 as zeros_initializer,
)
from tflite_edu.training.variable_scopes import AUTO_REUSE, get_variable, get_variable_scope, variable_scope

if _typing.TYPE_CHECKING:
    from tflite_edu.compat.v1 import data, image, keras, losses
    from tflite_edu.library.debugging.comparisons import (
        assert_equal_v1 as assert_equal, assert_greater_v1 as assert_greater,
        assert_greater_equal_v1 as assert_greater_equal, assert_less_v1 as assert_less,
        assert_less_equal_v1 as assert_less_equal, assert_near_v1 as assert_near,
        assert_none_equal_v1 as assert_none_equal,
    )
    from tflite_edu.library.debugging.shapes import (
        assert_rank_v1 as assert_rank, assert_rank_at_least_v1 as assert_rank_at_least,
        assert_rank_in_v1 as assert_rank_in, assert_scalar_v1 as assert_scalar,
    )
    from tflite_edu.library.debugging.signs import (
        assert_negative_v1 as assert_negative, assert_non_negative_v1 as assert_non_negative,
        assert_non_positive_v1 as assert_non_positive, assert_positive_v1 as assert_positive,
    )
    from tflite_edu.library.debugging.types import (
        assert_integer_v1 as assert_integer, assert_type_v1 as assert_type,
    )
    from tflite_edu.library.device_specs import DeviceSpecV1 as DeviceSpec
    from tflite_edu.library.hessians import hessians_v1 as hessians
    from tflite_edu.library.mapping import foldl, foldr, map_fn, scan, vectorized_map
    from tflite_edu.library.module import Module
    from tflite_edu.library.ragged.ragged_tensor import RaggedTensor
    from tflite_edu.library.ragged.spec import RaggedTensorSpec
    from tflite_edu.library.ragged.text import string_split
    from tflite_edu.library.sparse.arithmetic import (
        add_v1 as sparse_add, sparse_dense_matmul as sparse_tensor_dense_matmul,
    )
    from tflite_edu.library.sparse.arranging import (
        concat_v1 as sparse_concat, fill_empty_rows as sparse_fill_empty_rows, reorder as sparse_reorder,
        reshape as sparse_reshape, retain as sparse_retain, slice as sparse_slice,
        transpose as sparse_transpose,
    )
    from tflite_edu.library.sparse.reductions import (
        reduce_max_v1 as sparse_reduce_max, reduce_max_sparse as sparse_reduce_max_sparse,
        reduce_sum_v1 as sparse_reduce_sum, reduce_sum_sparse as sparse_reduce_sum_sparse,
    )
    from tflite_edu.library.tensor_array import TensorArray, TensorArraySpec
    from tflite_edu.library.tracing_tools import (
        get_static_value, init_scope, inside_function, is_symbolic_tensor, type_spec_from_value,
    )
    from tflite_edu.ops.signal.fourier import fft, fft2d, fft3d, ifft, ifft2d, ifft3d
    from tflite_edu.ops.strings.editing import strip as string_strip, substr_v1 as substr
    from tflite_edu.ops.strings.hashing import (
        to_hash_bucket_v1 as string_to_hash_bucket, to_hash_bucket_fast as string_to_hash_bucket_fast,
        to_hash_bucket_strong as string_to_hash_bucket_strong,
    )
    from tflite_edu.ops.strings.joining import reduce_join_v1 as reduce_join, join as string_join
    from tflite_edu.ops.strings.patterns import regex_replace

__all__ = [
    "AUTO_REUSE", "Assert", "ConfigProto", "DType", "DeviceSpec", "Dimension", "GPUOptions", "GradientTape",
    "Graph", "GraphKeys", "IndexedSlices", "IndexedSlicesSpec", "InteractiveSession", "Module", "Operation",
    "Print", "RaggedTensor", "RaggedTensorSpec", "Session", "SparseTensor", "SparseTensorSpec",
    "SparseTensorValue", "Tensor", "TensorArray", "TensorArraySpec", "TensorShape", "TensorSpec", "TypeSpec",
    "UnconnectedGradients", "VERSION", "Variable", "abs", "accumulate_n", "acos", "acosh", "add", "add_n",
    "add_to_collection", "all_variables", "angle", "arg_max", "arg_min", "argmax", "argmin", "argsort",
    "as_dtype", "as_string", "asin", "asinh", "assert_equal", "assert_greater", "assert_greater_equal",
    "assert_integer", "assert_less", "assert_less_equal", "assert_near", "assert_negative",
    "assert_non_negative", "assert_non_positive", "assert_none_equal", "assert_positive", "assert_rank",
    "assert_rank_at_least", "assert_rank_in", "assert_scalar", "assert_type", "assign", "assign_add",
    "assign_sub", "atan", "atan2", "atanh", "autograph", "betainc", "bfloat16", "bincount", "bitcast",
    "bitwise", "bool", "boolean_mask", "broadcast_dynamic_shape", "broadcast_static_shape", "broadcast_to",
    "case", "cast", "ceil", "check_numerics", "cholesky", "cholesky_solve", "clip_by_global_norm",
    "clip_by_norm", "clip_by_value", "compat", "complex", "complex128", "complex64", "concat", "cond",
    "config", "confusion_matrix", "conj", "constant", "constant_initializer", "control_dependencies",
    "convert_to_tensor", "cos", "cosh", "count_nonzero", "cross", "cumprod", "cumsum", "custom_gradient",
    "data", "debugging", "device", "diag", "diag_part", "digamma", "disable_eager_execution",
    "disable_v2_behavior", "div", "divide", "double", "dtypes", "dynamic_partition", "dynamic_stitch",
    "edit_distance", "einsum", "enable_eager_execution", "enable_v2_behavior", "ensure_shape", "equal", "erf",
    "erfc", "errors", "executing_eagerly", "exp", "expand_dims", "expm1", "eye", "fft", "fft2d", "fft3d",
    "fill", "float16", "float32", "float64", "floor", "floor_div", "floordiv", "floormod", "foldl", "foldr",
    "function", "gather", "gather_nd", "get_collection", "get_default_graph", "get_default_session",
    "get_logger", "get_static_value", "get_variable", "get_variable_scope", "global_norm", "global_variables",
    "global_variables_initializer", "glorot_uniform_initializer", "grad_pass_through", "gradients", "greater",
    "greater_equal", "group", "half", "hessians", "histogram_fixed_width", "identity", "identity_n", "ifft",
    "ifft2d", "ifft3d", "igamma", "igammac", "imag", "image", "init_scope", "initialize_all_variables",
    "initialize_variables", "inside_function", "int16", "int32", "int64", "int8", "invert_permutation",
    "is_finite", "is_inf", "is_nan", "is_symbolic_tensor", "is_tensor", "keras", "lbeta", "less",
    "less_equal", "lgamma", "lin_space", "linalg", "linspace", "local_variables",
    "local_variables_initializer", "log", "log1p", "log_sigmoid", "logging", "logical_and", "logical_not",
    "logical_or", "logical_xor", "losses", "map_fn", "math", "matmul", "matrix_band_part",
    "matrix_determinant", "matrix_diag", "matrix_diag_part", "matrix_inverse", "matrix_set_diag",
    "matrix_solve", "matrix_solve_ls", "matrix_square_root", "matrix_transpose", "matrix_triangular_solve",
    "maximum", "meshgrid", "minimum", "mod", "multinomial", "multiply", "name_scope", "negative", "nest",
    "newaxis", "nn", "no_op", "norm", "not_equal", "numpy_function", "one_hot", "ones", "ones_initializer",
    "ones_like", "pad", "placeholder", "placeholder_with_default", "polygamma", "pow", "print", "py_func",
    "py_function", "qr", "ragged", "random", "random_normal", "random_normal_initializer", "random_shuffle",
    "random_uniform", "random_uniform_initializer", "range", "rank", "real", "realdiv", "reciprocal",
    "reduce_all", "reduce_any", "reduce_join", "reduce_logsumexp", "reduce_max", "reduce_mean", "reduce_min",
    "reduce_prod", "reduce_sum", "regex_replace", "repeat", "reset_default_graph", "reshape", "reverse",
    "reverse_sequence", "rint", "roll", "round", "rsqrt", "saturate_cast", "scalar_mul", "scan", "scatter_nd",
    "searchsorted", "segment_max", "segment_mean", "segment_min", "segment_prod", "segment_sum",
    "self_adjoint_eig", "self_adjoint_eigvals", "sequence_mask", "set_random_seed", "setdiff1d", "shape",
    "shape_n", "sigmoid", "sign", "signal", "sin", "sinh", "size", "slice", "sort", "sparse", "sparse_add",
    "sparse_concat", "sparse_fill_empty_rows", "sparse_reduce_max", "sparse_reduce_max_sparse",
    "sparse_reduce_sum", "sparse_reduce_sum_sparse", "sparse_reorder", "sparse_reshape", "sparse_retain",
    "sparse_segment_mean", "sparse_segment_sqrt_n", "sparse_segment_sum", "sparse_slice",
    "sparse_tensor_dense_matmul", "sparse_tensor_to_dense", "sparse_transpose", "spectral", "split", "sqrt",
    "square", "squared_difference", "squeeze", "stack", "stop_gradient", "strided_slice", "string",
    "string_join", "string_split", "string_strip", "string_to_hash_bucket", "string_to_hash_bucket_fast",
    "string_to_hash_bucket_strong", "string_to_number", "strings", "substr", "subtract", "svd", "switch_case",
    "tan", "tanh", "tensor_scatter_add", "tensor_scatter_nd_add", "tensor_scatter_nd_max",
    "tensor_scatter_nd_min", "tensor_scatter_nd_sub", "tensor_scatter_nd_update", "tensor_scatter_sub",
    "tensor_scatter_update", "tensordot", "test", "tile", "timestamp", "to_bfloat16", "to_double", "to_float",
    "to_int32", "to_int64", "trace", "train", "trainable_variables", "transpose", "truediv",
    "truncated_normal", "truncated_normal_initializer", "truncatediv", "truncatemod", "tuple",
    "type_spec_from_value", "uint16", "uint32", "uint64", "uint8", "unique", "unique_with_counts",
    "unravel_index", "unsorted_segment_max", "unsorted_segment_mean", "unsorted_segment_min",
    "unsorted_segment_prod", "unsorted_segment_sqrt_n", "unsorted_segment_sum", "unstack", "variable_scope",
    "variables_initializer", "vectorized_map", "verify_tensor_all_finite", "version", "where", "where_v2",
    "while_loop", "zeros", "zeros_initializer", "zeros_like", "zeta",
]

__getattr__ = _explain_missing(__name__, {
    "DeviceSpec": "library.device_specs.DeviceSpecV1", "Module": "library.module.Module",
    "RaggedTensor": "library.ragged.ragged_tensor.RaggedTensor",
    "RaggedTensorSpec": "library.ragged.spec.RaggedTensorSpec",
    "TensorArray": "library.tensor_array.TensorArray",
    "TensorArraySpec": "library.tensor_array.TensorArraySpec",
    "assert_equal": "library.debugging.comparisons.assert_equal_v1",
    "assert_greater": "library.debugging.comparisons.assert_greater_v1",
    "assert_greater_equal": "library.debugging.comparisons.assert_greater_equal_v1",
    "assert_integer": "library.debugging.types.assert_integer_v1",
    "assert_less": "library.debugging.comparisons.assert_less_v1",
    "assert_less_equal": "library.debugging.comparisons.assert_less_equal_v1",
    "assert_near": "library.debugging.comparisons.assert_near_v1",
    "assert_negative": "library.debugging.signs.assert_negative_v1",
    "assert_non_negative": "library.debugging.signs.assert_non_negative_v1",
    "assert_non_positive": "library.debugging.signs.assert_non_positive_v1",
    "assert_none_equal": "library.debugging.comparisons.assert_none_equal_v1",
    "assert_positive": "library.debugging.signs.assert_positive_v1",
    "assert_rank": "library.debugging.shapes.assert_rank_v1",
    "assert_rank_at_least": "library.debugging.shapes.assert_rank_at_least_v1",
    "assert_rank_in": "library.debugging.shapes.assert_rank_in_v1",
    "assert_scalar": "library.debugging.shapes.assert_scalar_v1",
    "assert_type": "library.debugging.types.assert_type_v1", "data": "compat.v1.data.",
    "fft": "ops.signal.fourier.fft", "fft2d": "ops.signal.fourier.fft2d", "fft3d": "ops.signal.fourier.fft3d",
    "foldl": "library.mapping.foldl", "foldr": "library.mapping.foldr",
    "get_static_value": "library.tracing_tools.get_static_value", "hessians": "library.hessians.hessians_v1",
    "ifft": "ops.signal.fourier.ifft", "ifft2d": "ops.signal.fourier.ifft2d",
    "ifft3d": "ops.signal.fourier.ifft3d", "image": "compat.v1.image.",
    "init_scope": "library.tracing_tools.init_scope",
    "inside_function": "library.tracing_tools.inside_function",
    "is_symbolic_tensor": "library.tracing_tools.is_symbolic_tensor", "keras": "compat.v1.keras.",
    "losses": "compat.v1.losses.", "map_fn": "library.mapping.map_fn",
    "reduce_join": "ops.strings.joining.reduce_join_v1",
    "regex_replace": "ops.strings.patterns.regex_replace", "scan": "library.mapping.scan",
    "sparse_add": "library.sparse.arithmetic.add_v1", "sparse_concat": "library.sparse.arranging.concat_v1",
    "sparse_fill_empty_rows": "library.sparse.arranging.fill_empty_rows",
    "sparse_reduce_max": "library.sparse.reductions.reduce_max_v1",
    "sparse_reduce_max_sparse": "library.sparse.reductions.reduce_max_sparse",
    "sparse_reduce_sum": "library.sparse.reductions.reduce_sum_v1",
    "sparse_reduce_sum_sparse": "library.sparse.reductions.reduce_sum_sparse",
    "sparse_reorder": "library.sparse.arranging.reorder",
    "sparse_reshape": "library.sparse.arranging.reshape", "sparse_retain": "library.sparse.arranging.retain",
    "sparse_slice": "library.sparse.arranging.slice",
    "sparse_tensor_dense_matmul": "library.sparse.arithmetic.sparse_dense_matmul",
    "sparse_transpose": "library.sparse.arranging.transpose", "string_join": "ops.strings.joining.join",
    "string_split": "library.ragged.text.string_split", "string_strip": "ops.strings.editing.strip",
    "string_to_hash_bucket": "ops.strings.hashing.to_hash_bucket_v1",
    "string_to_hash_bucket_fast": "ops.strings.hashing.to_hash_bucket_fast",
    "string_to_hash_bucket_strong": "ops.strings.hashing.to_hash_bucket_strong",
    "substr": "ops.strings.editing.substr_v1",
    "type_spec_from_value": "library.tracing_tools.type_spec_from_value",
    "vectorized_map": "library.mapping.vectorized_map",
})

__dir__ = __all__.copy
