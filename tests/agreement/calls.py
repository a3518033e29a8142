"""Hypothesis strategies that draw a call of each op: an expression, and the arrays that it uses."""

from dataclasses import dataclass

import numpy as np
from hypothesis import strategies as st

FLOATS = ["float32", "float64"]
INEXACT = [*FLOATS, "complex64", "complex128"]
COMMON = [*FLOATS, "int32", "int64"]
EVERY = [*COMMON, *INEXACT, "float16", "bool", "int8", "int16", "uint8", "uint16", "uint32"]
EQUATIONS = """ij,jk->ik ij,jk ij->ji ii->i ii i,j->ij ij-> bij,bjk->bik ...ij,...j->...i i...,i->...
    ij,j,k->ik ij,kk->i"""
EDGES = [0.0, -0.0, 1.0, -1.0, 0.5, -2.5, np.inf, -np.inf, np.nan]


@dataclass
class Call:
    code: str
    arrays: dict
    static: dict  # For each array, what a placeholder for it is told of its shape.


class Drawer:
    """Draws the parts of one call. Each array becomes the next of a, b, c and so on."""

    def __init__(self, draw, smooth):
        self.draw = draw
        self.smooth = smooth  # Only float64, with no ties, edges or empty axes: for gradients.
        self.rng = np.random.default_rng(draw(st.integers(0, 2**32)))
        self.arrays = {}

    def pick(self, *choices):
        return choices[self.rng.integers(len(choices))]

    def flag(self):
        return self.pick(False, True)

    def int(self, low, high):
        return int(self.rng.integers(low, high + 1))

    def dtype(self, choices=EVERY):
        return "float64" if self.smooth else self.pick(*choices)

    def size(self):
        return self.pick(1, 2, 3) if self.smooth else self.pick(0, 1, 1, 2, 2, 2, 3, 3, 3, 4)

    def shape(self, least=0, most=4):
        return [self.size() for _ in range(self.draw(st.integers(least, most)))]

    def axis(self, shape):
        """Now and then out of range."""
        stray = not shape or (not self.smooth and self.rng.random() < 0.08)
        return len(shape) if stray else self.int(-len(shape), len(shape) - 1)

    def axes(self, shape):
        some = [int(i) - len(shape) * self.flag() for i in self.rng.permutation(len(shape))[: self.int(0, 2)]]
        return self.pick(None, self.axis(shape), some)

    def partner(self, shape):
        """A shape that usually broadcasts with this one."""
        tail = shape[self.int(0, len(shape)) :]
        return [self.pick(size, size, 1, size if self.smooth else self.pick(size, size, 2)) for size in tail]

    def keep(self, array):
        name = "abcdef"[len(self.arrays)]
        self.arrays[name] = np.asarray(array)
        return name

    def values(self, shape, dtype, low=-4, high=4, edges=False):
        kind = np.dtype(dtype).kind
        values = np.array(self.rng.uniform(max(low, 0) if kind == "u" else low, high, shape))
        if self.smooth:
            return values
        values = np.array(values.round(1 if kind in "fc" else 0))
        if kind == "c":
            return np.array(values + 1j * np.round(self.rng.uniform(0.1, 2, shape), 1)).astype(dtype)
        if kind == "f" and edges:
            values = np.where(self.rng.random(shape) < 0.3, self.rng.choice(EDGES, shape), values)
        return np.array(values > 0 if kind == "b" else values).astype(dtype)

    def array(self, shape, dtype=None, **options):
        return self.keep(self.values(shape, dtype or self.dtype(), **options))

    def indices(self, shape, limit, low=0):
        stray = not self.smooth and self.rng.random() < 0.08
        return self.keep(
            self.rng.integers(low, max(limit, 1) + stray, shape).astype(self.pick("int32", "int64"))
        )

    def square(self, batch, size, dtype):
        """Well away from singular, and positive definite if it is made symmetric."""
        return self.values([*batch, size, size], dtype, -1, 1) + (4 * size * np.eye(size)).astype(dtype)


RECIPES = {}


def recipe(*names):
    def register(function):
        RECIPES.update(dict.fromkeys(" ".join(names).split() or [function.__name__], function))
        return function

    return register


@st.composite
def calls(draw, name, smooth=False):
    d = Drawer(draw, smooth)
    code = RECIPES[name](d, f"tf.{name}")
    static = {key: [d.pick(size, size, None) for size in array.shape] for key, array in d.arrays.items()}
    return Call(code, d.arrays, static)


@recipe(
    "abs negative sign square round math.rint math.ceil floor exp math.expm1 cos sin tan atan sinh cosh tanh",
    "sigmoid math.softplus math.erf math.erfc math.is_nan math.is_inf math.is_finite math.real math.imag",
    "math.conj logical_not math.reciprocal nn.relu nn.relu6 nn.elu nn.softsign nn.leaky_relu identity",
    "zeros_like ones_like shape size rank nn.l2_loss",
)
def unary(d, f):
    return f"{f}({d.array(d.shape(), edges=True)})"


@recipe("sqrt math.rsqrt math.log math.log1p math.lgamma math.digamma")
def mostly_positive(d, f):
    return f"{f}({d.array(d.shape(), low=0.2, edges=True)})"


@recipe("asin acos")
def within_one(d, f):
    return f"{f}({d.array(d.shape(), low=-0.9, high=0.9, edges=True)})"


@recipe(
    "add subtract multiply divide truediv realdiv math.floordiv truncatediv truncatemod math.floormod",
    "maximum minimum math.squared_difference atan2 equal not_equal less less_equal greater greater_equal",
    "logical_and logical_or math.logical_xor math.divide_no_nan complex",
)
def binary(d, f):
    shape, dtype = d.shape(), d.dtype()
    names = [d.array(shape, dtype, edges=True), d.array(d.partner(shape), dtype, edges=True)]
    return f"{f}({', '.join(names[:: d.pick(1, -1)])})"


@recipe("pow math.igamma math.igammac math.zeta")
def binary_positive(d, f):
    shape, dtype = d.shape(), d.dtype()
    return (
        f"{f}({d.array(shape, dtype, low=1.2, high=3)}, {d.array(d.partner(shape), dtype, low=0.3, high=3)})"
    )


@recipe("math.polygamma")
def polygamma(d, f):
    dtype = d.dtype(FLOATS)
    return f"{f}(tf.constant({d.int(0, 3)}, tf.{dtype}), {d.array(d.shape(), dtype, low=0.3)})"


@recipe("math.betainc")
def betainc(d, f):
    dtype = d.dtype(FLOATS)
    a, b = (f"tf.constant({d.int(1, 5) / 2}, tf.{dtype})" for _ in range(2))
    return f"{f}({a}, {b}, {d.array(d.shape(), dtype, low=0.05, high=0.95)})"


@recipe("math.lbeta")
def lbeta(d, f):
    return f"{f}({d.array([*d.shape(0, 3), d.int(1, 3)], d.dtype(FLOATS), low=0.3)})"


@recipe()
def cast(d, f):
    return f"{f}({d.array(d.shape(), low=0)}, tf.{d.dtype()})"


@recipe(
    "reduce_sum reduce_prod reduce_min reduce_max reduce_mean reduce_logsumexp reduce_all reduce_any",
    "math.count_nonzero math.reduce_std math.reduce_variance",
)
def reduction(d, f):
    shape = d.shape()
    edges = d.flag() and d.flag()
    return f"{f}({d.array(shape, low=-2, high=2, edges=edges)}, {d.axes(shape)}, keepdims={d.flag()})"


@recipe("cumsum math.cumprod")
def scan(d, f):
    shape = d.shape(1)
    return f"{f}({d.array(shape)}, {d.axis(shape)}, exclusive={d.flag()}, reverse={d.flag()})"


@recipe("argmax argmin nn.softmax nn.log_softmax expand_dims math.l2_normalize")
def along_an_axis(d, f):
    shape = d.shape(1)
    return f"{f}({d.array(shape)}, {d.axis(shape)})"


@recipe("sort argsort")
def sort(d, f):
    shape = d.shape(1)
    direction = d.pick("ASCENDING", "DESCENDING")
    return f"{f}({d.array(shape, d.dtype(COMMON))}, {d.int(-len(shape), len(shape) - 1)}, {direction!r})"


@recipe("math.top_k")
def top_k(d, f):
    return f"{f}({d.array(d.shape(1))}, {d.int(1, 2)})"


@recipe("math.segment_sum math.segment_prod math.segment_min math.segment_max math.segment_mean")
def segment(d, f):
    shape = d.shape(1, 3)
    return f"{f}({d.array(shape)}, {d.keep(np.sort(d.rng.integers(0, 4, shape[0])))})"


@recipe(*(f"math.unsorted_segment_{how}" for how in ("sum", "prod", "min", "max", "mean", "sqrt_n")))
def unsorted_segment(d, f):
    shape = d.shape(1, 3)
    return f"{f}({d.array(shape)}, {d.indices(shape[: d.int(1, 2)], 3, low=-1)}, 3)"


@recipe("sparse.segment_sum sparse.segment_mean sparse.segment_sqrt_n")
def sparse_segment(d, f):
    shape, count = [d.int(1, 4), *d.shape(0, 2)], d.int(1, 4)
    ids = np.sort(d.rng.integers(0, 3, count))
    return f"{f}({d.array(shape)}, {d.indices([count], shape[0])}, {d.keep(ids)}, {d.pick(None, 4)})"


@recipe()
def clip_by_value(d, f):
    shape, dtype = d.shape(), d.dtype()
    if not d.smooth and d.flag():
        return f"{f}({d.array(shape, dtype, edges=True)}, {d.int(0, 2)}, {d.int(0, 3)})"
    bounds = [d.array(d.partner(shape), dtype, low=low, high=low + 3) for low in (-2, 0)]
    return f"{f}({d.array(shape, dtype, edges=True)}, {', '.join(bounds)})"


@recipe()
def clip_by_norm(d, f):
    shape = d.shape()
    return f"{f}({d.array(shape, d.dtype(FLOATS))}, 2.0, {d.axes(shape)})"


@recipe()
def clip_by_global_norm(d, f):
    dtype = d.dtype(FLOATS)
    return f"{f}([{d.array(d.shape(), dtype)}, {d.array(d.shape(), dtype)}], 3.0)"


@recipe()
def add_n(d, f):
    shape, dtype = d.shape(), d.dtype()
    return f"{f}([{d.array(shape, dtype)}, {d.array(d.pick(shape, shape, d.partner(shape)), dtype)}])"


@recipe()
def reshape(d, f):
    shape = d.shape()
    wanted = d.pick([-1], shape[::-1], [-1, *shape[1:]], [2, -1], [*shape, 1], d.shape(), "tf.shape(a)[::-1]")
    return f"{f}({d.array(shape)}, {wanted})"


@recipe()
def transpose(d, f):
    shape = d.shape()
    return (
        f"{f}({d.array(shape)}, {d.pick(None, d.rng.permutation(len(shape)).tolist())}, conjugate={d.flag()})"
    )


@recipe()
def squeeze(d, f):
    shape = [d.pick(size, 1) for size in d.shape()]
    return f"{f}({d.array(shape)}, {d.axes(shape)})"


@recipe()
def broadcast_to(d, f):
    shape = d.shape()
    return f"{f}({d.array(d.partner(shape))}, {shape})"


@recipe("concat stack")
def join(d, f):
    shape, dtype = d.shape(1, 3), d.dtype()
    other = [d.pick(size, size, size, d.size()) for size in shape]
    return f"{f}([{d.array(shape, dtype)}, {d.array(other, dtype)}], {d.axis(shape)})"


@recipe()
def unstack(d, f):
    shape = [d.int(1, 3), *d.shape(0, 3)]
    return f"{f}({d.array(shape)}, {shape[0]}, {d.pick(0, -len(shape))})"


@recipe()
def split(d, f):
    shape = d.shape(1)
    return f"{f}({d.array(shape)}, {d.pick(2, 3, [1, -1], [1, 2], [0, -1, 1])}, {d.axis(shape)})"


@recipe()
def tile(d, f):
    shape = d.shape()
    return f"{f}({d.array(shape)}, tf.constant({[d.int(0, 2) for _ in shape]}, tf.int32))"


@recipe()
def repeat(d, f):
    shape = [d.int(1, 3) for _ in d.shape(1, 3)]
    return f"{f}({d.array(shape)}, {d.pick(2, [d.int(0, 2) for _ in range(shape[0])])}, 0)"


@recipe()
def reverse(d, f):
    shape = d.shape(1)
    return f"{f}({d.array(shape)}, {[d.axis(shape) for _ in range(d.int(1, 2))]})"


@recipe()
def roll(d, f):
    shape = d.shape(1)
    return f"{f}({d.array(shape)}, {d.int(-5, 5)}, {d.axis(shape)})"


@recipe()
def pad(d, f):
    shape = d.shape(1)
    paddings = [[d.int(0, 1), d.pick(0, 1, 1, 2)] for _ in shape]
    return f"{f}({d.array(shape)}, {paddings}, {d.pick('CONSTANT', 'REFLECT', 'SYMMETRIC')!r})"


@recipe("slice")
def block(d, f):
    shape = d.shape(1)
    return f"{f}({d.array(shape)}, {[d.pick(0, 0, 1) for _ in shape]}, {[d.pick(-1, 1, 0) for _ in shape]})"


@recipe()
def getitem(d, f):
    shape = d.shape(1)
    parts = ["0", "-1", ":", "1:", "::-1", ":-1", "::2", "-2::-1", "1:9", "None", "tf.constant(1):", "2"]
    key = [d.pick(*parts) for _ in range(d.int(1, len(shape)))]
    if d.flag():
        key.insert(d.int(0, len(key)), "...")
    return f"{d.array(shape)}[{', '.join(key)}]"


@recipe()
def gather(d, f):
    shape = d.shape(1)
    axis = d.int(0, len(shape) - 1)
    batch = d.int(0, axis)
    indices = d.indices(shape[:batch] + d.shape(0, 2), shape[axis])
    return f"{f}({d.array(shape)}, {indices}, axis={axis}, batch_dims={batch})"


def _addresses(d, shape, leading):
    depth = d.int(1, len(shape))
    return d.keep(np.stack([d.rng.integers(0, size, leading) for size in shape[:depth]], -1)), shape[depth:]


@recipe()
def gather_nd(d, f):
    shape, batch = [d.int(1, 3) for _ in d.shape(1, 3)], d.pick([], [2])
    indices, _ = _addresses(d, shape, batch + [d.int(1, 3) for _ in d.shape(0, 2)])
    return f"{f}({d.array(batch + shape)}, {indices}, {len(batch)})"


@recipe("scatter_nd tensor_scatter_nd_update")
def scatter(d, f):
    shape, count, dtype = [d.int(1, 3) for _ in d.shape(1, 3)], 1 if d.smooth else d.int(1, 4), d.dtype()
    indices, rest = _addresses(d, shape, [count])
    updates = d.array([count, *rest], dtype)
    if f == "tf.scatter_nd":
        return f"{f}({indices}, {updates}, tf.constant({shape}, tf.int64))"
    return f"{f}({d.array(shape, dtype)}, {indices}, {updates})"


@recipe()
def boolean_mask(d, f):
    shape = d.shape(1)
    axis = d.int(0, len(shape) - 1)
    return f"{f}({d.array(shape)}, {d.keep(d.rng.random(shape[axis : axis + d.int(1, 2)]) < 0.6)}, {axis})"


@recipe("where compat.v1.where")
def where(d, f):
    shape, dtype = d.shape(), d.dtype()
    condition = d.keep(d.rng.random(d.pick(shape, shape[:1], d.partner(shape))) < 0.5)
    if not d.smooth and d.flag() and d.flag():
        return f"{f}({condition})"
    return f"{f}({condition}, {d.array(shape, dtype)}, {d.array(d.pick(shape, d.partner(shape)), dtype)})"


@recipe()
def one_hot(d, f):
    shape = d.shape(0, 3)
    return f"{f}({d.indices(shape, 4, low=-1)}, 3, axis={d.int(-1, len(shape))}, dtype=tf.{d.dtype(COMMON)})"


@recipe()
def sequence_mask(d, f):
    return f"{f}({d.indices(d.shape(0, 2), 4)}, {d.pick(None, 3)})"


@recipe("range")
def count(d, f):
    dtype = d.dtype(COMMON)
    return f"{f}({d.array([], dtype)}, {d.array([], dtype)}, {d.pick(1, 2, -1)})"


@recipe()
def linspace(d, f):
    shape, dtype = d.shape(0, 2), d.dtype(FLOATS)
    return f"{f}({d.array(shape, dtype)}, {d.array(shape, dtype)}, {d.int(1, 4)}, axis={d.pick(0, -1)})"


@recipe()
def meshgrid(d, f):
    dtype = d.dtype(COMMON)
    vectors = ", ".join(d.array([d.int(1, 3)], dtype) for _ in range(d.int(1, 3)))
    return f"{f}({vectors}, indexing={d.pick('xy', 'ij')!r})"


@recipe()
def fill(d, f):
    return f"{f}(tf.shape({d.array(d.shape())}), {d.array([])})"


@recipe()
def eye(d, f):
    rows = f"tf.shape({d.array(d.shape(1))})[0]"
    return f"{f}({rows}, {d.pick(None, 2)}, {d.pick(None, [2])}, tf.{d.dtype(COMMON)})"


@recipe("unique unique_with_counts")
def unique(d, f):
    return f"{f}({d.array([d.int(0, 9)], low=d.pick(-1, 0), high=1.4)})"


@recipe("compat.v1.setdiff1d")
def setdiff1d(d, f):
    return f"{f}({d.indices([d.int(0, 6)], 4)}, tf.cast({d.indices([d.size()], 4)}, a.dtype))"


@recipe("math.invert_permutation")
def invert_permutation(d, f):
    return f"{f}({d.keep(d.pick(d.rng.permutation(d.size()), d.rng.integers(0, 3, 3)))})"


@recipe("sparse.to_dense")
def to_dense(d, f):
    return f"{f}(tf.sparse.from_dense({d.array(d.shape(1, 3), d.dtype(COMMON), low=-1, high=1)}))"


@recipe()
def edit_distance(d, f):
    both = (f"tf.sparse.from_dense({d.indices([2, d.int(1, 5)], 4)} * 1)" for _ in range(2))
    code = f"{f}({', '.join(both)}, normalize={d.flag()})"
    d.arrays["b"] = d.arrays["b"].astype(d.arrays["a"].dtype)
    return code


def _band(d):
    low = d.int(-1, 1)
    return d.pick(low, (low, low + d.int(0, 1))), d.pick(
        "RIGHT_LEFT", "LEFT_RIGHT", "LEFT_LEFT", "RIGHT_RIGHT"
    )


@recipe("linalg.diag_part linalg.set_diag linalg.diag")
def diagonals(d, f):
    k, align = _band(d)
    shape, dtype, options = (
        [*d.shape(0, 2), d.int(2, 4), d.int(2, 4)],
        d.dtype(COMMON),
        f"k={k}, align={align!r}",
    )
    part = f"tf.linalg.diag_part({d.array(shape, dtype)}, padding_value=7, {options})"
    if f == "tf.linalg.set_diag":
        return f"{f}({d.array(shape, dtype)}, {part}, {options})"
    return part if f == "tf.linalg.diag_part" else f"{f}({part}, {options})"


@recipe("linalg.tensor_diag linalg.trace linalg.matrix_transpose")
def of_matrices(d, f):
    return f"{f}({d.array(d.shape(1, 3))})"


@recipe("linalg.band_part")
def band_part(d, f):
    return f"{f}({d.array(d.shape(2))}, {d.int(-1, 2)}, {d.int(-1, 2)})"


@recipe()
def matmul(d, f):
    batch, dtype, (n, k, m) = d.shape(0, 2), d.dtype([*COMMON, *INEXACT]), d.shape(3, 3)
    how_a, how_b = d.pick("", "transpose", "adjoint"), d.pick("", "transpose", "adjoint")
    a = d.array(batch + ([k, n] if how_a else [n, k]), dtype)
    b = d.array(d.partner(batch) + d.pick(*[[m, k] if how_b else [k, m]] * 8, [2, 3]), dtype)
    flags = "".join(f", {how}_{side}=True" for how, side in ((how_a, "a"), (how_b, "b")) if how)
    return f"{f}({a}, {b}{flags})"


@recipe("linalg.cross")
def cross(d, f):
    shape, dtype = [*d.shape(0, 2), 3], d.dtype()
    return f"{f}({d.array(shape, dtype)}, {d.array(shape, dtype)})"


@recipe()
def tensordot(d, f):
    shared, dtype = d.shape(0, 2), d.dtype(COMMON)
    left = d.shape(0, 2) + shared
    axes = d.pick(len(shared), [list(range(-len(shared), 0)), list(range(len(shared)))]) if shared else 0
    return f"{f}({d.array(left, dtype)}, {d.array(shared + d.shape(0, 2), dtype)}, {axes})"


@recipe()
def einsum(d, f):
    equation = d.pick(*EQUATIONS.split())
    sizes, dtype = {label: [d.size()] for label in "bijk"}, d.dtype([*COMMON, "complex64"])
    sizes["."] = d.shape(0, 2)
    terms = equation.split("->")[0].replace("...", ".").split(",")
    return f"{f}({equation!r}, {', '.join(d.array([n for c in t for n in sizes[c]], dtype) for t in terms)})"


@recipe()
def norm(d, f):
    shape = [d.int(1, 3) for _ in d.shape(2, 3)]
    axis = d.pick(None, d.int(-2, 1), (-2, -1), (1, 0))
    order = d.pick("'euclidean'", 1, 2, "np.inf", "'fro'" if isinstance(axis, tuple) else 3)
    return f"{f}({d.array(shape, d.dtype(FLOATS))}, {order}, {axis}, {d.flag()})"


@recipe("linalg.det linalg.inv linalg.cholesky linalg.eigvalsh linalg.eigh")
def of_square_matrices(d, f):
    a = d.keep(d.square(d.shape(0, 2), d.size(), d.dtype(INEXACT)))
    if f in ("tf.linalg.det", "tf.linalg.inv"):
        return f"{f}({a})"
    call = f"{f}({a} + tf.linalg.adjoint({a}) + tf.linalg.diag(tf.cumsum(tf.ones_like({a})[..., 0, :], -1)))"
    return f"tf.abs({call}[1])" if f == "tf.linalg.eigh" else call  # A vector's sign is arbitrary.


@recipe("linalg.solve linalg.triangular_solve linalg.cholesky_solve")
def solve(d, f):
    batch, size, dtype = d.shape(0, 2), d.size(), d.dtype(INEXACT)
    options = {"solve": f", adjoint={d.flag()}", "triangular_solve": f", {d.flag()}, {d.flag()}"}
    rhs = d.array([*d.pick(batch, batch, d.partner(batch)), size, d.size()], dtype)
    return f"{f}({d.keep(d.square(batch, size, dtype))}, {rhs}{options.get(f.split('.')[-1], '')})"


def _full_rank(d, dtype):
    batch, rows, columns = [d.int(1, 2) for _ in d.shape(0, 2)], d.int(1, 4), d.int(1, 4)
    ramp = np.eye(rows, columns) * 3 * np.arange(1, columns + 1)
    return d.keep(d.values([*batch, rows, columns], dtype, -1, 1) + ramp.astype(dtype)), [*batch, rows]


@recipe("linalg.lstsq")
def lstsq(d, f):
    a, leading = _full_rank(d, dtype := d.dtype([*FLOATS, "complex64"]))
    return f"{f}({a}, {d.array([*leading, 2], dtype)}, {d.pick(0.0, 0.5)}, fast={d.smooth or d.flag()})"


@recipe("linalg.qr linalg.svd")
def decomposition(d, f):
    return f"[tf.abs(part) for part in {f}({_full_rank(d, d.dtype(INEXACT))[0]})]"


@recipe("signal.fft signal.ifft signal.fft2d signal.ifft2d signal.fft3d signal.ifft3d")
def fourier(d, f):
    shape, dtype = d.shape(3), d.dtype(FLOATS)
    return f"tf.math.real({f}(tf.complex({d.array(shape, dtype)}, {d.array(shape, dtype)})) * (1 + 2j))"


@recipe("nn.bias_add")
def bias_add(d, f):
    shape, dtype = d.shape(2), d.dtype(COMMON)
    return f"{f}({d.array(shape, dtype)}, {d.array(shape[-1:], dtype)})"


@recipe("nn.sigmoid_cross_entropy_with_logits nn.weighted_cross_entropy_with_logits")
def sigmoid_loss(d, f):
    shape, dtype = d.shape(), d.dtype(FLOATS)
    return (
        f"{f}({d.array(shape, dtype, low=0, high=1)}, {d.array(shape, dtype)}{', 2.0' * ('weighted' in f)})"
    )


@recipe("nn.softmax_cross_entropy_with_logits")
def softmax_loss(d, f):
    shape, dtype = [*d.shape(0, 2), d.int(1, 3)], d.dtype(FLOATS)
    return f"{f}(tf.nn.softmax({d.array(shape, dtype)}), {d.array(shape, dtype)})"


@recipe("nn.sparse_softmax_cross_entropy_with_logits")
def sparse_softmax_loss(d, f):
    shape = d.shape(0, 2)
    return f"{f}({d.indices(shape, 3)}, {d.array([*shape, 3], d.dtype(FLOATS))})"


@recipe("nn.in_top_k")
def in_top_k(d, f):
    rows = d.size()
    return f"{f}({d.indices([rows], 4)}, {d.keep(d.values([rows, 4], 'float32').astype('float32'))}, 2)"


@recipe("nn.embedding_lookup")
def embedding_lookup(d, f):
    table = d.array([3, d.int(1, 3)], d.dtype(FLOATS))
    return f"{f}({table}, {d.indices(d.shape(0, 2), 3)}, {d.pick(None, 1.5)})"


@recipe("random.uniform random.normal random.truncated_normal")
def seeded(d, f):
    dtype = d.dtype(COMMON if f == "tf.random.uniform" else FLOATS)
    return f"{f}(tf.shape({d.array(d.shape())}), 1, 9, tf.{dtype}, seed={d.int(0, 2**31)})"


@recipe("random.shuffle")
def shuffle(d, f):
    return f"{f}({d.array(d.shape(), d.dtype(COMMON))}, seed={d.int(0, 2**31)})"
