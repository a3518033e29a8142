"""Ops that combine the elements along some axes."""

from tests.agreement.drawer import FLOATS, recipe

_IN_BOTH = "reduce_sum reduce_prod reduce_min reduce_max reduce_mean reduce_logsumexp reduce_all reduce_any"


def _reduced(d):
    shape = d.shape()
    return d.array(shape, low=-2, high=2, edges=d.flag() and d.flag()), d.axes(shape)


@recipe(_IN_BOTH, "math.count_nonzero math.reduce_std math.reduce_variance")
def reduction(d, f):
    x, axes = _reduced(d)
    return f"{f}({x}, {axes}, keepdims={d.flag()})"


@recipe(*(f"compat.v1.{name}" for name in _IN_BOTH.split()), "compat.v1.count_nonzero")
def reduction_v1(d, f):
    x, axes = _reduced(d)
    axis, keep = d.pick("axis", "reduction_indices"), d.pick("keepdims", "keep_dims")
    return f"{f}({x}, {axis}={axes}, {keep}={d.flag()})"


@recipe("nn.moments compat.v1.nn.moments")
def moments(d, f):
    shape = d.shape(1)
    keep = d.pick("keepdims", "keep_dims") if "v1" in f else "keepdims"
    return f"{f}({d.array(shape, d.dtype([*FLOATS, 'float16']))}, [{d.axis(shape)}], {keep}={d.flag()})"


@recipe("cumsum math.cumprod")
def scan(d, f):
    shape = d.shape(1)
    return f"{f}({d.array(shape)}, {d.axis(shape)}, exclusive={d.flag()}, reverse={d.flag()})"


@recipe("argmax argmin math.l2_normalize")
def along_an_axis(d, f):
    shape = d.shape(1)
    return f"{f}({d.array(shape)}, {d.axis(shape)})"


@recipe("compat.v1.argmax compat.v1.argmin")
def position_v1(d, f):
    shape = d.shape(1)
    axis = f"{d.pick('axis', 'dimension')}={d.axis(shape)}"
    return f"{f}({d.array(shape)}, {axis}, output_type=tf.{d.pick('int32', 'int64')})"


@recipe("math.lbeta")
def lbeta(d, f):
    return f"{f}({d.array([*d.shape(0, 3), d.length(1, 3)], d.dtype(FLOATS), low=0.3)})"


@recipe("norm compat.v1.norm")
def norm(d, f):
    axis = d.pick(None, d.int(-2, 1), (-2, -1), (1, 0))
    order = d.pick("'euclidean'", 1, 2, "np.inf", "'fro'" if isinstance(axis, tuple) else 3)
    keep = d.pick("keepdims", "keep_dims") if "v1" in f else "keepdims"
    return f"{f}({d.array(d.full_shape(2, 3), d.dtype(FLOATS))}, {order}, {axis}, {keep}={d.flag()})"


@recipe()
def clip_by_norm(d, f):
    shape = d.shape()
    return f"{f}({d.array(shape, d.dtype(FLOATS))}, 2.0, {d.axes(shape)})"


@recipe("clip_by_global_norm linalg.global_norm")
def global_norm(d, f):
    tensors = ", ".join(d.array(d.shape(), d.dtype(FLOATS)) for _ in range(2))
    return f"{f}([{tensors}]{', 9.0' if 'clip' in f else ''})"
