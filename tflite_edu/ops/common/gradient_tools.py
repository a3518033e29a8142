"""What many gradient rules share. These ops copy a shape from a tensor, so they work where it is unknown."""

from typing import Any

from tflite_edu import ops
from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.primitives.op import DATA, INT_OR_INTS, Op, Role, Rule
from tflite_edu.core.values import dims, dtypes
from tflite_edu.core.values.dims import Dims
from tflite_edu.core.values.tensor import Tensor, TensorLike
from tflite_edu.ops.common.reducing import reduced

_PATTERN = Role(dtypes.ALL)  # Only its shape is used.


def _like(x: Dims, like: Dims, *_others: object, **_attrs: object) -> Dims:
    """The result has the shape of the second input."""
    return like


def _sum_like(xp: ArrayModule, x: Array, like: Array) -> Array:
    if x.shape == like.shape:
        return x
    extra = x.ndim - like.ndim
    stretched = [extra + axis for axis, size in enumerate(like.shape) if size == 1]
    return reduced("sum", xp, x, (*range(extra), *stretched)).reshape(like.shape)


def _spread(xp: ArrayModule, x: Array, like: Array, axes: list[int], average: bool) -> Array:
    sizes = list(like.shape)
    for axis in axes:
        sizes[axis] = 1
    spread = xp.empty(like.shape, x.dtype)
    spread[...] = (x / max(1, like.size // max(1, x.size)) if average else x).reshape(sizes)
    return spread


def _spread_gradient(
    g: Tensor, y: Tensor, x: Tensor, like: Tensor, axes: TensorLike, average: bool
) -> Tensor:
    return reshape_like((ops.reduce_mean if average else ops.reduce_sum)(g, axes), x)


def _like_op(type: str, kernel: Rule, gradient: Rule, moves_only: bool = False, **more_inputs: Role) -> Op:
    inputs = {"x": DATA, "like": _PATTERN, **more_inputs}
    return Op(
        type, kernel, inputs, shape=_like, gradient=[gradient], checks_itself=True, moves_only=moves_only
    )


SUM_LIKE = _like_op("SumLike", _sum_like, lambda g, y, x, like: broadcast_like(g, x))
BROADCAST_LIKE = _like_op(
    "BroadcastLike",
    lambda xp, x, like: xp.broadcast_to(x, like.shape),
    lambda g, y, x, like: sum_like(g, x),
    moves_only=True,
)
RESHAPE_LIKE = _like_op(
    "ReshapeLike",
    lambda xp, x, like: x.reshape(like.shape),
    lambda g, y, x, like: reshape_like(g, x),
    moves_only=True,
)
SPREAD = _like_op("Spread", _spread, _spread_gradient, axes=INT_OR_INTS)


def sum_like(x: Tensor, like: Tensor) -> Tensor:
    """Undo a broadcast: an element that was used many times gets the sum of their gradients."""
    if x._dims == like._dims and dims.is_full(x._dims):
        return x
    return apply(SUM_LIKE, x, like)


def broadcast_like(x: Tensor, like: Tensor) -> Tensor:
    return apply(BROADCAST_LIKE, x, like)


def reshape_like(x: Tensor, like: Tensor) -> Tensor:
    return apply(RESHAPE_LIKE, x, like)


def spread(x: Tensor, like: Tensor, axes: TensorLike, average: bool = False) -> Tensor:
    """Undo a reduction: repeat each element of `x` along the axes of `like` that it was made from."""
    return apply(SPREAD, x, like, axes, average=average)


def reshaped_back(g: Tensor, y: Tensor, x: Tensor, *_settings: object, **_attrs: object) -> Tensor:
    """The gradient rule of an op that changes only the shape."""
    return reshape_like(g, x)


def positions(x: Tensor) -> Tensor:
    """A tensor like `x` in which each element is its own place in the flat order."""
    return reshape_like(ops.range(ops.size(x, dtypes.int64)), x)


def send_back(g: Tensor, sources: Tensor, x: Tensor) -> Tensor:
    """Add each element of `g` to the element of `x` whose position is in `sources`."""
    return reshape_like(ops.unsorted_segment_sum(g, sources, ops.size(x, dtypes.int64)), x)


def traced_back(move: Rule) -> Rule:
    """The gradient rule of an op that only picks, repeats or rearranges elements.

    Doing the same to the elements' positions shows where each element of the result came from.
    """
    return lambda g, y, x, *others, **attrs: send_back(g, move(positions(x), *others, **attrs), x)


def holomorphic(rule: Rule) -> Rule:
    """Extend a rule for real numbers to complex ones, where TensorFlow uses the derivative's conjugate."""

    def extended(g: Tensor, *tensors: Any, **attrs: Any) -> Tensor:
        if g.dtype.is_complex:
            return ops.conj(rule(ops.conj(g), *tensors, **attrs))
        return rule(g, *tensors, **attrs)

    return extended
