"""Further elementwise ops, bits, counting, and ops that put elements in place."""

import numpy as np

from tests.agreement.drawer import COMMON, EVERY, recipe
from tests.agreement.recipes import elementwise
from tests.agreement.recipes.indexing import addresses

_NUMBERS = [dtype for dtype in EVERY if dtype != "bool"]

recipe("asinh math.angle math.log_sigmoid math.reciprocal_no_nan bitwise.invert")(elementwise.unary)
recipe("atanh math.erfinv")(elementwise.within_one)
recipe(
    "math.multiply_no_nan math.xdivy math.nextafter",
    "bitwise.bitwise_and bitwise.bitwise_or bitwise.bitwise_xor",
)(elementwise.binary)


@recipe()
def acosh(d, f):
    return f"{f}({d.array(d.shape(), low=1.2, edges=True)})"


@recipe("math.xlogy math.xlog1py")
def times_a_logarithm(d, f):
    shape = d.shape()
    return f"{f}({d.array(shape, edges=True)}, {d.array(d.partner(shape), low=0.2, edges=True)})"


@recipe("math.polyval")
def polyval(d, f):
    shape, dtype = d.shape(), d.dtype(_NUMBERS)
    coefficients = [d.array(d.partner(shape), dtype) for _ in range(d.int(2 * d.smooth, 3))]
    return f"{f}([{', '.join(coefficients)}], {d.array(shape, dtype)})"


@recipe("bitwise.left_shift bitwise.right_shift")
def shift(d, f):
    shape, dtype = d.shape(), d.dtype()
    places = d.array(d.partner(shape), dtype, low=-1, high=d.pick(4, 70))
    return f"{f}({d.array(shape, dtype, low=-100, high=100)}, {places})"


@recipe()
def bitcast(d, f):
    dtype, wanted = d.dtype(), d.pick("int8", "uint16", "int32", "int64", "float32")
    parts = np.dtype(wanted).itemsize // np.dtype(dtype).itemsize
    shape = d.shape(0, 2) + [parts + d.stray()] * (parts > 1)
    return f"{f}({d.array(shape, dtype)}, tf.{wanted})"


@recipe()
def saturate_cast(d, f):
    dtype, wanted = d.dtype(), "float64" if d.smooth else d.pick(*_NUMBERS)
    values = d.values(d.shape(), dtype, edges=True)
    if not d.smooth and dtype in (*COMMON, "complex128"):
        values = values * d.pick(1, 100, 10**5, 10**8)
    return f"{f}({d.keep(values)}, tf.{wanted})"


@recipe("math.zero_fraction")
def zero_fraction(d, f):
    return f"{f}({d.array(d.shape(), low=-1, high=1, edges=True)})"


@recipe("math.reduce_euclidean_norm")
def reduce_euclidean_norm(d, f):
    shape = d.shape()
    return f"{f}({d.array(shape)}, {d.axes(shape)}, {d.flag()})"


@recipe("math.cumulative_logsumexp")
def cumulative_logsumexp(d, f):
    shape = d.shape(1)
    call = f"{f}({d.array(shape)}, {d.axis(shape)}, {d.flag()}, {d.flag()})"
    return f"tf.maximum({call}, -9)" if d.smooth else call  # An exclusive scan starts at -inf.


@recipe("math.bincount compat.v1.bincount")
def bincount(d, f):
    shape = d.shape(1, 2)
    arr = d.indices(shape, 5, low=-d.stray())
    weights = d.pick(None, d.array(shape, d.dtype([*COMMON, "uint8"])))
    options = f"{weights}, {d.pick(None, 3, 7)}, {d.pick(None, None, 2)}, tf.{d.pick(*COMMON)}"
    if f == "tf.math.bincount":
        options += f", axis={d.pick(None, 0, -1)}, binary_output={not weights and d.flag()}"
    return f"{f}({arr}, {options})"


@recipe()
def histogram_fixed_width(d, f):
    dtype = d.dtype([*COMMON, "uint8"])
    limits = f"tf.constant({[d.int(0, 1), d.int(1, 4)]}, tf.{dtype})"
    options = f"{d.int(1, 10)}, tf.{d.pick('int32', 'int64')}"
    return f"{f}({d.array(d.shape(), dtype, edges=True)}, {limits}, {options})"


@recipe("math.confusion_matrix compat.v1.confusion_matrix")
def confusion_matrix(d, f):
    count, dtype = d.length(1, 6), d.dtype(COMMON)
    labels, predictions = d.indices(d.pick([count], [count, 1]), 3, low=-d.stray()), d.indices([count], 3)
    weights = d.array([count], dtype) if d.smooth or d.flag() else None
    return f"{f}({labels}, {predictions}, {d.pick(None, 3, 4)}, weights={weights}, dtype=tf.{dtype})"


@recipe(
    "tensor_scatter_nd_add tensor_scatter_nd_sub tensor_scatter_nd_min tensor_scatter_nd_max",
    "compat.v1.tensor_scatter_nd_add compat.v1.tensor_scatter_nd_sub",
)
def tensor_scatter(d, f):
    shape, count = d.full_shape(1, 3), d.length(1, 4)
    tensor = d.array(shape)
    indices, rest = addresses(d, shape, [count])
    return f"{f}({tensor}, {indices}, {d.array([count + d.stray(), *rest])})"


@recipe()
def dynamic_partition(d, f):
    shape, count = d.shape(), d.int(1, 3)
    return f"{f}({d.array(shape)}, {d.indices(shape[: d.int(0, 2)], count, dtype='int32')}, {count})"


@recipe()
def dynamic_stitch(d, f):
    shapes, row = [d.shape(0, 2) for _ in range(d.int(1, 3))], d.shape(0, 1)
    sizes = [int(np.prod(shape)) for shape in shapes]
    # TensorFlow does not always clear a row that no index names. And an overwritten row has no slope.
    places = d.rng.permutation(sum(sizes)) % (sum(sizes) if d.smooth else d.scaled(5))
    parts = np.split(places.astype("int32"), np.cumsum(sizes)[:-1])
    indices = [d.keep(part.reshape(shape)) for part, shape in zip(parts, shapes)]
    return f"{f}([{', '.join(indices)}], [{', '.join(d.array(shape + row) for shape in shapes)}])"


@recipe("reverse_sequence compat.v1.reverse_sequence")
def reverse_sequence(d, f):
    shape = d.shape(2)
    seq_axis, batch_axis = map(int, d.rng.permutation(len(shape))[:2])
    x, lengths = d.array(shape), d.indices([shape[batch_axis] + d.stray()], shape[seq_axis] + 1)
    return f"{f}({x}, {lengths}, {seq_axis}, {batch_axis})"


@recipe()
def searchsorted(d, f):
    batch, dtype = d.full_shape(0, 2), d.dtype()
    pool = d.values([d.scaled(5)], dtype)
    sequence, values = (d.rng.choice(pool, [*batch, d.length(1, 9)]) for _ in range(2))
    options = f"{d.pick('left', 'right')!r}, tf.{d.pick('int32', 'int64')}"
    return f"{f}({d.keep(np.sort(sequence))}, {d.keep(values)}, {options})"


@recipe()
def unravel_index(d, f):
    sizes, dtype = d.full_shape(1, 3), d.pick("int32", "int64")
    indices = d.indices(d.shape(0, 1), int(np.prod(sizes)), dtype=dtype)
    return f"{f}({indices}, {d.keep(np.array(sizes, dtype))})"


@recipe()
def strided_slice(d, f):
    shape = d.shape(1)
    count = d.int(1, len(shape))
    begin, end = ([d.int(-2, 2) for _ in range(count)] for _ in range(2))
    shrink = d.pick(0, 0, 1 << d.int(0, count - 1))
    strides = [1 if shrink >> i & 1 else d.pick(1, 1, 2, -1) for i in range(count)]
    masks = [d.int(0, 15), d.int(0, 15), d.pick(0, 0, 1, 2), d.pick(0, 0, 1, 6), shrink]
    return f"{f}({d.array(shape)}, {begin}, {end}, {strides}, *{masks})"
