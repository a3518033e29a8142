"""Ops that measure a shape, or move elements into a new one."""

import numpy as np

from tests.agreement.drawer import recipe


@recipe("shape size compat.v1.shape compat.v1.size")
def measure(d, f):
    return f"{f}({d.array(d.shape())}{d.pick('', ', out_type=tf.int64')})"


@recipe()
def rank(d, f):
    return f"{f}({d.array(d.shape())})"


@recipe()
def broadcast_dynamic_shape(d, f):
    shape, dtype = d.shape(), d.dtype(["int32", "int64"])
    shapes = [d.keep(np.array(each, dtype)) for each in (shape, d.partner(shape))]
    return f"{f}({', '.join(shapes[:: d.pick(1, -1)])})"


@recipe()
def ensure_shape(d, f):
    shape = d.shape()
    return f"{f}({d.array(shape)}, {[d.pick(None, size + d.stray()) for size in shape]})"


@recipe()
def reshape(d, f):
    shape = d.shape()
    wanted = d.pick([-1], shape[::-1], [-1, *shape[1:]], [2, -1], [*shape, 1], d.shape(), "tf.shape(a)[::-1]")
    return f"{f}({d.array(shape)}, {wanted})"


@recipe("transpose compat.v1.transpose")
def transpose(d, f):
    shape = d.shape()
    order = d.pick(None, d.rng.permutation(len(shape)).tolist())
    return f"{f}({d.array(shape)}, {order}, conjugate={d.flag()})"


@recipe("expand_dims compat.v1.expand_dims")
def expand_dims(d, f):
    shape = d.shape()
    keyword = d.pick("axis", "dim") if "v1" in f else "axis"
    return f"{f}({d.array(shape)}, {keyword}={d.axis([*shape, 1])})"


@recipe("squeeze compat.v1.squeeze")
def squeeze(d, f):
    shape = [d.pick(size, 1) for size in d.shape()]
    keyword = d.pick("axis", "squeeze_dims") if "v1" in f else "axis"
    return f"{f}({d.array(shape)}, {keyword}={d.axes(shape)})"


@recipe()
def broadcast_to(d, f):
    shape = d.shape()
    return f"{f}({d.array(d.partner(shape))}, {shape})"


@recipe("concat stack")
def join(d, f):
    shape = d.shape(1, 3)
    other = [d.pick(size, size, size, d.size()) for size in shape]
    return f"{f}([{d.array(shape)}, {d.array(other)}], {d.axis(shape)})"


@recipe()
def unstack(d, f):
    shape = d.shape(0, 3)
    axis, count = d.int(0, len(shape)), d.int(1, 3)
    shape.insert(axis, count)
    return f"{f}({d.array(shape)}, {count}, {d.pick(axis, axis - len(shape))})"


@recipe()
def split(d, f):
    shape = d.shape(1)
    axis = d.axis(shape)
    parts = d.pick(2, 3) if d.turn % 2 else d.pick([1, -1], [1, 2], [0, -1, 1])
    if d.turn % 2 and axis < len(shape) and not d.stray():
        shape[axis] *= parts
    return f"{f}({d.array(shape)}, {parts}, {axis})"


@recipe()
def tile(d, f):
    shape = d.shape()
    return f"{f}({d.array(shape)}, tf.constant({[d.int(0, 2) for _ in shape]}, tf.int32))"


@recipe()
def repeat(d, f):
    shape = d.full_shape(1, 3)
    axis = d.int(0, len(shape) - 1)
    return f"{f}({d.array(shape)}, {d.pick(2, [d.int(0, 2) for _ in range(shape[axis])])}, {axis})"


@recipe()
def reverse(d, f):
    shape = d.shape(1)
    return f"{f}({d.array(shape)}, {[d.axis(shape) for _ in range(d.int(1, 2))]})"


@recipe()
def roll(d, f):
    shape = d.shape(1)
    return f"{f}({d.array(shape)}, {d.int(-5, 5)}, {d.axis(shape)})"


@recipe("pad compat.v1.pad")
def pad(d, f):
    shape = d.shape(1)
    paddings = [[d.int(0, 1), d.pick(0, 1, 1, 2)] for _ in shape]
    mode = d.pick("CONSTANT", "REFLECT", "SYMMETRIC")
    filler = d.pick("", ", constant_values=1") if mode == "CONSTANT" and d.dtype() != "bool" else ""
    return f"{f}({d.array(shape)}, {paddings}, {mode!r}{filler})"
