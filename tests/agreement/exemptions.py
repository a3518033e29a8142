"""The calls that are known to differ, and why. docs/differences.md lists them for users.

An exemption is a function of the call, the engine's outcome, and the outcome that it is compared with.
It lets one aspect differ. Its docstring is the reason.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

import tflite_edu
from tests.agreement.comparison import same_values
from tests.agreement.outcomes import eagerly
from tests.agreement.recipes import RECIPES


@dataclass(frozen=True)
class Exemption:
    names: list
    topic: str  # What is compared: see `checks`.
    aspect: str
    applies: Callable


EXEMPTIONS = []


def exempt(names, aspect, topic="result"):
    """Each name also stands for its namesake in compat.v1."""
    every = [name for name in RECIPES if name.removeprefix("compat.v1.") in names.split()]

    def register(applies):
        EXEMPTIONS.append(Exemption(every, topic, aspect, applies))
        return applies

    return register


def find(topic, aspect, call, got, want):
    about_it = (e for e in EXEMPTIONS if (e.topic, e.aspect) == (topic, aspect) and call.name in e.names)
    return next((each for each in about_it if each.applies(call, got, want)), None)


def _dtype(call):
    return call.arrays["a"].dtype


def _says(outcome, phrase):
    return phrase in str(outcome.error)


def _shapes_are_compatible(mine, theirs):
    return all(tflite_edu.TensorShape(a).is_compatible_with(b) for a, b in zip(mine.static, theirs.static))


# TensorFlow has a fault or a gap, and the engine does not.


@exempt("math.erf", "values")
def erf_of_infinity(call, mine, theirs):
    """TensorFlow gives NaN for a float64 infinity."""
    x = call.arrays["a"]
    mended = np.where(np.isinf(x), np.sign(x), theirs.values[0])
    return x.dtype == "float64" and same_values(mine.values, [mended])


@exempt("reduce_mean math.reduce_std math.reduce_variance", "values")
def mean_of_no_complex_numbers(call, mine, theirs):
    """TensorFlow gives 0, though for real numbers it gives NaN."""
    return _dtype(call).kind == "c" and not call.arrays["a"].size


@exempt("truncatediv truncatemod", "status")
def integer_division_by_zero(call, mine, theirs):
    """TensorFlow raises InternalError."""
    return _says(mine, "Integer division by zero") and theirs.status == "InternalError at run"


@exempt("where", "status")
def where_of_a_scalar(call, mine, theirs):
    """TensorFlow has no kernel for rank 0."""
    return not mine.error and _says(theirs, "Unhandled input dimensions: 0")


@exempt("reshape", "status")
def reshape_to_a_reversed_shape(call, mine, theirs):
    """TensorFlow's shape rule cannot follow tf.shape(x)[::-1]."""
    return not mine.error and _says(theirs, "Subshape must have computed start >= end")


@exempt("linalg.set_diag", "status")
def set_diag_with_an_unknown_size(call, mine, theirs):
    """TensorFlow's shape rule gets the rank wrong for several diagonals."""
    return not mine.error and theirs.stage == "build" and _says(theirs, "Shapes must be equal rank")


@exempt("linalg.lu_solve", "status")
def lu_solve_with_an_unknown_side(call, mine, theirs):
    """TensorFlow takes an unknown size for one that differs."""
    return not mine.error and None in call.static["a"][-2:] and _says(theirs, "must be square")


@exempt("linalg.diag", "static")
def diag_of_an_unknown_length(call, mine, theirs):
    """TensorFlow's static shape has sizes that its own result contradicts."""
    contradicted = not tflite_edu.TensorShape(theirs.static[0]).is_compatible_with(theirs.values[0].shape)
    return contradicted and mine.static[0] == [*theirs.static[0][:-2], None, None]


@exempt("tile", "status")
def tile_with_nothing_to_do(call, mine, theirs):
    """TensorFlow has no kernel for uint16, but needs none if the result is empty or is the input."""
    if theirs.error or _dtype(call) != "uint16":
        return False
    return not theirs.has_values or theirs.values[0].shape == call.arrays["a"].shape


@exempt("reverse", "status")
def reverse_with_nothing_to_do(call, mine, theirs):
    """TensorFlow does not check the axes of an empty tensor."""
    return not theirs.error and not call.arrays["a"].size


@exempt("repeat", "status")
def repeat_of_uint16(call, mine, theirs):
    """TensorFlow uses Tile for some counts, which has no kernel for uint16."""
    return not mine.error and _dtype(call) == "uint16" and _says(theirs, "Tile")


@exempt("linalg.lstsq", "status")
@exempt("linalg.lstsq", "status", "gradient")
def regularized_lstsq_of_complex128(call, mine, theirs):
    """TensorFlow has switched this case off."""
    return not mine.error and _says(theirs, "disabled for complex128 and l2_regularizer != 0")


@exempt("gather_nd", "status", "gradient")
def gradient_of_gathering_at_one_address(call, mine, theirs):
    """TensorFlow's gradient fails if the indices are one address, of a row or of a single element."""
    addresses = [(1,), (call.arrays["a"].ndim,)]
    return not mine.error and theirs.error and call.arrays["b"].shape in addresses


@exempt("saturate_cast", "status")
def saturate_cast_of_uint32(call, mine, theirs):
    """TensorFlow uses ClipByValue, which has no kernel for uint32."""
    return not mine.error and _dtype(call) == "uint32" and _says(theirs, "ClipByValue")


@exempt("math.reduce_euclidean_norm", "values", "gradient")
def gradient_of_a_complex_length(call, mine, theirs):
    """The result is real, but TensorFlow also uses the imaginary part of what comes from upstream."""
    return _dtype(call).kind == "c"


@exempt("linalg.sqrtm math.multiply_no_nan math.xdivy math.xlogy math.xlog1py", "values", "gradient")
@exempt("linalg.det math.cumprod math.segment_prod math.unsorted_segment_prod", "values", "gradient")
def gradient_of_a_complex_product(call, mine, theirs):
    """TensorFlow's gradient lacks a conjugate. The engine's matches finite differences."""
    return _dtype(call).kind == "c"


# Both refuse, but with another class of error or at another moment.


@exempt("nn.softmax nn.log_softmax", "status")
def softmax_along_a_missing_axis(call, mine, theirs):
    """TensorFlow checks the axis first, in Python, and raises InvalidArgumentError even in a graph."""
    return mine.error and _says(theirs, "`dim` must be in the range")


@exempt("argmax argmin slice", "status")
def out_of_range_in_a_graph(call, mine, theirs):
    """The engine's shape rule sees an axis or a block that is out of range. TensorFlow's kernel does."""
    return (mine.status, theirs.status) == ("ValueError at build", "InvalidArgumentError at run")


@exempt("nn.leaky_relu math.l2_normalize", "status")
def arithmetic_on_booleans(call, mine, theirs):
    """The engine's first op is another one, and raises TypeError."""
    return _dtype(call) == "bool" and isinstance(mine.error, TypeError) and theirs.error


@exempt("math.reduce_std math.reduce_variance", "status")
def spread_of_integers_along_a_missing_axis(call, mine, theirs):
    """Of the two mistakes, the engine reports the dtype and TensorFlow the axis."""
    return _says(mine, "must be either real or complex") and _says(theirs, "Invalid reduction dimension")


@exempt("reduce_all reduce_any", "status")
def logical_reduction_of_numbers(call, mine, theirs):
    """TensorFlow raises ValueError for some forms of `axis`, and InvalidArgumentError for the others."""
    return mine.error and _says(theirs, "Tensor conversion requested dtype bool")


# One static shape knows a size that the other does not. One op here is several there, or the reverse.


@exempt(
    """linspace gather_nd linalg.cross linalg.lu_solve nn.in_top_k nn.softmax_cross_entropy_with_logits
    nn.softmax_cross_entropy_with_logits_v2 nn.sparse_softmax_cross_entropy_with_logits""",
    "static",
)
def an_input_has_an_unknown_size(call, mine, theirs):
    """The two take the size from different inputs."""
    return any(None in shape for shape in call.static.values()) and _shapes_are_compatible(mine, theirs)


@exempt(
    "linalg.expm math.bincount signal.irfft signal.irfft2d signal.rfft signal.rfft2d",
    "static",
)
def tensorflow_loses_a_size(call, mine, theirs):
    """The engine keeps the sizes of the batch, and knows that a square matrix has equal sides."""
    return _shapes_are_compatible(mine, theirs) and all(
        b in (a, None) for a, b in zip(mine.static[0], theirs.static[0])
    )


@exempt("dynamic_stitch", "static")
def stitch_of_no_rows(call, mine, theirs):
    """The engine knows that no indices give no rows."""
    return mine.static[0][0] == 0 and [None, *mine.static[0][1:]] == theirs.static[0]


@exempt("repeat", "static")
def length_of_the_repeated_axis(call, mine, theirs):
    """The engine adds up a list of counts, and TensorFlow does not. One count is the other way round."""
    different = sum(a != b for a, b in zip(mine.static[0], theirs.static[0]))
    return "[" in call.code and different == 1 and _shapes_are_compatible(mine, theirs)


@exempt("norm", "static")
def largest_singular_value(call, mine, theirs):
    """For the 2-norm of a matrix, TensorFlow loses all the sizes."""
    return call.code.startswith(f"tf.{call.name}(a, 2, (") and _shapes_are_compatible(mine, theirs)


@exempt("reshape", "static")
def reshape_of_no_elements(call, mine, theirs):
    """TensorFlow does not work out a -1 beside a 0 until the graph runs."""
    return not call.arrays["a"].size and "-1" in call.code and _shapes_are_compatible(mine, theirs)


# A gradient is not what the engine's other ways of finding it give. TensorFlow's is the same.


@exempt("linalg.pinv linalg.qr linalg.svd", "status", "graph gradient")
def decomposition_of_an_unknown_size(call, graph, tape):
    """The gradient needs the size of the matrices."""
    return isinstance(graph.error, NotImplementedError) and None in call.static["a"][-2:]


@exempt("math.squared_difference", "values", "slope")
def squared_difference_of_complex_numbers(call, predicted, measured):
    """The result is real, but the gradient also uses the imaginary part of what comes from upstream."""
    return _dtype(call).kind == "c"


@exempt("linalg.slogdet", "values", "slope")
def sign_of_a_complex_determinant(call, predicted, measured):
    """The gradient leaves the sign out, and uses the imaginary part of what comes to the logarithm."""
    return _dtype(call).kind == "c"


@exempt("math.reduce_std", "values", "slope")
def spread_of_one_number(call, predicted, measured):
    """It is the square root of 0, which has no slope."""
    return np.isnan(predicted.values[0]) and not eagerly(tflite_edu, call).values[0].any()


# The arrays that get no gradient, as in TensorFlow: zeta's exponent, and the labels of the oldest loss.
NO_SLOPE = {"math.zeta": "a", "compat.v1.nn.softmax_cross_entropy_with_logits": "a"}
NO_SECOND_SLOPE = {**NO_SLOPE, "math.igamma": "a", "math.igammac": "a"}
# These round to 32 bits or fewer, which hides a small step. Only TensorFlow checks their gradients.
TOO_COARSE_FOR_SLOPES = ["compat.v1.to_float", "compat.v1.to_bfloat16", "compat.v1.losses.mean_squared_error"]
TOO_COARSE_FOR_SLOPES += ["image.rgb_to_grayscale"]


def is_beside_a_jump(call):
    """A remainder jumps where the quotient is whole, and a step across that measures no slope."""
    if call.name not in ("operator.mod", "math.floormod") or len(call.arrays) < 2:
        return False
    a, b = call.arrays.values()
    return np.any(np.floor(a / (b - 1e-5)) != np.floor(a / (b + 1e-5)))


# Left out of the test of the shortcuts.


def is_a_setting_beyond_64_bits(number):
    """The plain rule raises ValueError. The shortcut hands the number to the op."""
    return type(number) is int and not -(2**63) <= number < 2**63
