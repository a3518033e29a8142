"""Ops that treat every element alike."""

import numpy as np

from tests.agreement.drawer import COMMON, EVERY, FLOATS, INEXACT, recipe


@recipe(
    "abs negative sign square round math.rint math.ceil floor exp math.expm1 cos sin tan atan sinh cosh tanh",
    "sigmoid math.softplus math.erf math.erfc math.is_nan math.is_inf math.is_finite math.real math.imag",
    "math.conj logical_not math.reciprocal nn.relu nn.elu nn.selu nn.softsign identity stop_gradient",
)
def unary(d, f):
    return f"{f}({d.array(d.shape(), edges=True)})"


@recipe("nn.relu6")
def relu6(d, f):
    return f"{f}({d.array(d.shape(), high=9, edges=True)})"


@recipe("nn.leaky_relu")
def leaky_relu(d, f):
    return f"{f}({d.array(d.shape(), edges=True)}{d.pick('', ', 0.5')})"


@recipe("sqrt math.rsqrt math.log math.log1p math.lgamma math.digamma")
def mostly_positive(d, f):
    return f"{f}({d.array(d.shape(), low=0.2, edges=True)})"


@recipe("asin acos")
def within_one(d, f):
    return f"{f}({d.array(d.shape(), low=-0.9, high=0.9, edges=True)})"


def operands(d):
    """Two arrays of one dtype that usually broadcast, in either order."""
    shape, dtype = d.shape(), d.dtype()
    return [d.array(shape, dtype, edges=True), d.array(d.partner(shape), dtype, edges=True)][:: d.pick(1, -1)]


def tied_operands(d):
    """As `operands`, but many pairs of elements are equal."""
    shape, dtype = d.shape(), d.dtype()
    pool = d.values([3], dtype, edges=True)
    return [d.keep(d.rng.choice(pool, each)) for each in (shape, d.partner(shape))][:: d.pick(1, -1)]


def positive_operands(d):
    shape, dtype = d.shape(), d.dtype()
    return [d.array(shape, dtype, low=1.2, high=3), d.array(d.partner(shape), dtype, low=0.3, high=3)]


@recipe(
    "add subtract multiply divide truediv realdiv math.floordiv truncatediv truncatemod math.floormod",
    "maximum minimum math.squared_difference atan2 logical_and logical_or math.logical_xor",
    "math.divide_no_nan complex compat.v1.div compat.v1.floor_div",
)
def binary(d, f):
    return f"{f}({', '.join(operands(d))})"


@recipe("equal not_equal less less_equal greater greater_equal")
def comparison(d, f):
    return f"{f}({', '.join(tied_operands(d))})"


@recipe("pow math.igamma math.igammac math.zeta")
def binary_positive(d, f):
    return f"{f}({', '.join(positive_operands(d))})"


@recipe("math.polygamma")
def polygamma(d, f):
    dtype = d.dtype(FLOATS)
    return f"{f}(tf.constant({d.int(0, 3)}, tf.{dtype}), {d.array(d.shape(), dtype, low=0.3)})"


@recipe("math.betainc")
def betainc(d, f):
    dtype = d.dtype(FLOATS)
    a, b = (f"tf.constant({d.int(1, 5) / 2}, tf.{dtype})" for _ in range(2))
    return f"{f}({a}, {b}, {d.array(d.shape(), dtype, low=0.05, high=0.95)})"


@recipe("math.scalar_mul")
def scalar_mul(d, f):
    return f"{f}({d.array([2] if d.stray() else [])}, {d.array(d.shape(), edges=True)})"


@recipe("add_n math.accumulate_n")
def add_n(d, f):
    shape = d.shape()
    return f"{f}([{d.array(shape)}, {d.array(d.pick(shape, shape, d.partner(shape)))}])"


@recipe()
def clip_by_value(d, f):
    shape = d.shape()
    if not d.smooth and d.flag():
        return f"{f}({d.array(shape, edges=True)}, {d.int(0, 2)}, {d.int(0, 3)})"
    bounds = [d.array(d.partner(shape), low=low, high=low + 3) for low in (-2, 0)]
    return f"{f}({d.array(shape, edges=True)}, {', '.join(bounds)})"


@recipe()
def cast(d, f):
    wanted = d.pick(*(["float64", "complex128"] if d.smooth else EVERY))
    return f"{f}({d.array(d.shape(), low=0)}, tf.{wanted})"


@recipe(*(f"compat.v1.to_{kind}" for kind in ("float", "double", "int32", "int64", "bfloat16")))
def cast_to_one_dtype(d, f):
    return f"{f}({d.array(d.shape())})"


@recipe()
def as_string(d, f):
    options = d.pick("", "", ", precision=2", ", scientific=True", ", shortest=True", ", width=7, fill='0'")
    return f"{f}({d.array(d.shape(0, 2), edges=True)}{options})"


@recipe("strings.to_number compat.v1.string_to_number")
def to_number(d, f):
    dtype, shape = d.dtype(COMMON), d.shape(0, 2)
    texts = [b"0", b"7", b"-12", b" 3 ", b"+40"]
    if dtype in INEXACT or d.stray():
        texts += [b"1.5", b"-2e3", b".25", b"inf", b"nan"]
    if d.stray():
        texts += [b"", b"one", b"1,5"]
    return f"{f}({d.keep(np.array(d.rng.choice(np.array(texts, object), shape), object))}, tf.{dtype})"
