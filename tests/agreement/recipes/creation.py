"""Ops that make a tensor from a shape, a range or a seed."""

from tests.agreement.drawer import COMMON, FLOATS, recipe


@recipe("zeros ones")
def of_a_shape(d, f):
    return f"{f}(tf.shape({d.array(d.shape())}), tf.{d.dtype()})"


@recipe("zeros_like ones_like compat.v1.zeros_like compat.v1.ones_like")
def like(d, f):
    return f"{f}({d.array(d.shape(), edges=True)}{d.pick('', '', ', tf.int32', ', tf.float64')})"


@recipe()
def fill(d, f):
    return f"{f}(tf.shape({d.array(d.shape())}), {d.array([])})"


@recipe()
def eye(d, f):
    rows = f"tf.shape({d.array(d.shape(1))})[0]"
    return f"{f}({rows}, {d.pick(None, 2)}, {d.pick(None, [2])}, tf.{d.dtype(COMMON)})"


@recipe()
def one_hot(d, f):
    shape = d.shape(0, 3)
    options = f"{d.pick('', '5, 2, ')}axis={d.int(-1, len(shape))}, dtype=tf.{d.dtype(COMMON)}"
    return f"{f}({d.indices(shape, 4, low=-1)}, 3, {options})"


@recipe()
def sequence_mask(d, f):
    return f"{f}({d.indices(d.shape(0, 2), 4)}, {d.pick(None, 3)})"


@recipe("range")
def count(d, f):
    dtype = d.dtype(COMMON)
    return f"{f}({d.array([], dtype)}, {d.array([], dtype, high=d.scaled(4))}, {d.pick(1, 2, -1)})"


@recipe()
def linspace(d, f):
    shape, dtype = d.shape(0, 2), d.dtype(FLOATS)
    return f"{f}({d.array(shape, dtype)}, {d.array(shape, dtype)}, {d.length(1, 4)}, axis={d.pick(0, -1)})"


@recipe()
def meshgrid(d, f):
    vectors = ", ".join(d.array([d.length(1, 3)], d.dtype(COMMON)) for _ in range(d.int(1, 3)))
    return f"{f}({vectors}, indexing={d.pick('xy', 'ij')!r})"


@recipe("random.uniform random.normal random.truncated_normal")
def seeded(d, f):
    dtype = d.dtype(COMMON if f == "tf.random.uniform" else FLOATS)
    return f"{f}(tf.shape({d.array(d.shape())}), 1, 9, tf.{dtype}, seed={d.int(0, 2**31)})"


@recipe("random.shuffle")
def shuffle(d, f):
    return f"{f}({d.array(d.shape(), d.dtype(COMMON))}, seed={d.int(0, 2**31)})"
