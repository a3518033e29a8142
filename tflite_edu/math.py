"""`tf.math`: mathematics."""

# Written by scripts/write_namespaces.py. To change a name, edit its @export and run that script.
# ruff: noqa: I001, F401, RUF100
# fmt: off

from tflite_edu._names import explain_missing as _explain_missing
from tflite_edu.ops.array.sequences import invert_permutation
from tflite_edu.ops.array.sorting import top_k
from tflite_edu.ops.linalg.norms import l2_normalize
from tflite_edu.ops.math.arithmetic import (
    abs, accumulate_n, add, add_n, maximum, minimum, multiply, negative, pow, scalar_mul, sign, square,
    squared_difference, subtract,
)
from tflite_edu.ops.math.complex_numbers import angle, conj, imag, real
from tflite_edu.ops.math.counting import bincount, confusion_matrix
from tflite_edu.ops.math.division import (
    divide, divide_no_nan, floordiv, floormod, floormod as mod, reciprocal, truediv,
)
from tflite_edu.ops.math.elementary import (
    acos, acosh, asin, asinh, atan, atan2, atanh, cos, cosh, exp, expm1, log, log1p, polyval, rsqrt, sin,
    sinh, sqrt, tan, tanh,
)
from tflite_edu.ops.math.extrema import argmax, argmin
from tflite_edu.ops.math.logic import (
    equal, greater, greater_equal, is_finite, is_inf, is_nan, less, less_equal, logical_and, logical_not,
    logical_or, logical_xor, not_equal,
)
from tflite_edu.ops.math.reductions import (
    reduce_all, reduce_any, reduce_max, reduce_mean, reduce_min, reduce_prod, reduce_sum,
)
from tflite_edu.ops.math.rounding import ceil, floor, nextafter, rint, round
from tflite_edu.ops.math.scans import cumprod, cumsum, cumulative_logsumexp
from tflite_edu.ops.math.segments import (
    segment_max, segment_mean, segment_min, segment_prod, segment_sum, unsorted_segment_max,
    unsorted_segment_mean, unsorted_segment_min, unsorted_segment_prod, unsorted_segment_sqrt_n,
    unsorted_segment_sum,
)
from tflite_edu.ops.math.special import (
    betainc, digamma, erf, erfc, erfinv, igamma, igammac, lbeta, lgamma, polygamma, zeta,
)
from tflite_edu.ops.math.statistics import (
    count_nonzero, reduce_euclidean_norm, reduce_logsumexp, reduce_std, reduce_variance, zero_fraction,
)
from tflite_edu.ops.math.zero_safe import multiply_no_nan, reciprocal_no_nan, xdivy, xlog1py, xlogy
from tflite_edu.ops.nn.activations import log_sigmoid, log_softmax, sigmoid, softmax, softplus, softsign
from tflite_edu.ops.nn.losses import in_top_k

__all__ = [
    "abs", "accumulate_n", "acos", "acosh", "add", "add_n", "angle", "argmax", "argmin", "asin", "asinh",
    "atan", "atan2", "atanh", "betainc", "bincount", "ceil", "confusion_matrix", "conj", "cos", "cosh",
    "count_nonzero", "cumprod", "cumsum", "cumulative_logsumexp", "digamma", "divide", "divide_no_nan",
    "equal", "erf", "erfc", "erfinv", "exp", "expm1", "floor", "floordiv", "floormod", "greater",
    "greater_equal", "igamma", "igammac", "imag", "in_top_k", "invert_permutation", "is_finite", "is_inf",
    "is_nan", "l2_normalize", "lbeta", "less", "less_equal", "lgamma", "log", "log1p", "log_sigmoid",
    "log_softmax", "logical_and", "logical_not", "logical_or", "logical_xor", "maximum", "minimum", "mod",
    "multiply", "multiply_no_nan", "negative", "nextafter", "not_equal", "polygamma", "polyval", "pow",
    "real", "reciprocal", "reciprocal_no_nan", "reduce_all", "reduce_any", "reduce_euclidean_norm",
    "reduce_logsumexp", "reduce_max", "reduce_mean", "reduce_min", "reduce_prod", "reduce_std", "reduce_sum",
    "reduce_variance", "rint", "round", "rsqrt", "scalar_mul", "segment_max", "segment_mean", "segment_min",
    "segment_prod", "segment_sum", "sigmoid", "sign", "sin", "sinh", "softmax", "softplus", "softsign",
    "sqrt", "square", "squared_difference", "subtract", "tan", "tanh", "top_k", "truediv",
    "unsorted_segment_max", "unsorted_segment_mean", "unsorted_segment_min", "unsorted_segment_prod",
    "unsorted_segment_sqrt_n", "unsorted_segment_sum", "xdivy", "xlog1py", "xlogy", "zero_fraction", "zeta",
]

__getattr__ = _explain_missing(__name__)
