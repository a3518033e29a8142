"""Broadcasting on request. The rule that the elementwise ops follow by themselves is `dims.broadcast`."""

from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.dispatch.overloads import overloadable
from tflite_edu.core.errors import Refusal
from tflite_edu.core.exports import export
from tflite_edu.core.primitives.op import DATA, INTS, Op, Role
from tflite_edu.core.values import dims, dtypes
from tflite_edu.core.values.dims import Dims, Size
from tflite_edu.core.values.dtypes import INDICES
from tflite_edu.core.values.shapes import ShapeLike, TensorShape
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.locale import tr
from tflite_edu.ops.common.gradient_tools import sum_like


def _stretched_shape(x: Dims, wanted: list[Size] | None) -> Dims:
    """The shape that is asked for. Lined up from the right, each size of the input is the same, or is 1."""
    target = dims.sizes(wanted)
    if x is None or target is None:
        return target
    pairs = list(zip((1,) * (len(target) - len(x)) + x, target))
    if len(x) > len(target) or any(have not in (1, None, want) and want is not None for have, want in pairs):
        raise Refusal(
            f"Unable to broadcast tensor of shape {dims.show(x)} to tensor of shape {dims.show(target)}",
            tr(
                "Lined up from the right, only an axis of size 1 can stretch. Axes are added only on "
                "the left."
            ),
        )
    return tuple(have if want is None and have != 1 else want for have, want in pairs)


BROADCAST_TO = Op(
    "BroadcastTo",
    lambda xp, x, wanted: xp.broadcast_to(x, wanted).copy(),
    {"input": DATA, "shape": INTS},
    shape=_stretched_shape,
    gradient=[lambda g, y, x, wanted: sum_like(g, x)],
    moves_only=True,
)


@export("broadcast_to", since="1.15")
@overloadable
def broadcast_to(input: TensorLike, shape: TensorLike, name: Name = None) -> Tensor:
    """Really make the copies that broadcasting only pretends to make.

    >>> print(tf.broadcast_to([1, 2, 3], [2, 3]))
    tf.Tensor(
    [[1 2 3]
     [1 2 3]], shape=(2, 3), dtype=int32)
    """
    return apply(BROADCAST_TO, input, shape, name=name)


@export("broadcast_static_shape", since="1.6")
def broadcast_static_shape(shape_x: ShapeLike, shape_y: ShapeLike) -> TensorShape:
    """The static shape that two static shapes broadcast to.

    >>> tf.broadcast_static_shape(tf.TensorShape([None, 1]), tf.TensorShape([3]))
    TensorShape([None, 3])
    """
    x, y = TensorShape(shape_x), TensorShape(shape_y)
    try:
        return TensorShape(dims.broadcast(x._dims, y._dims))
    except Refusal as refusal:
        raise ValueError(f"Incompatible shapes for broadcasting: {x} and {y}\n{refusal.why}") from None


def _longer(x: list[Size] | None, y: list[Size] | None) -> Dims:
    """A vector as long as the longer of the two."""
    return (None if x is None or y is None else max(len(x), len(y)),)


BROADCAST_ARGS = Op(
    "BroadcastArgs",
    lambda xp, x, y: dims.broadcast(dims.sizes(x), dims.sizes(y)),
    {"s0": Role(ranks=(1,)), "s1": Role(ranks=(1,))},
    INDICES,
    _longer,
)


@export("broadcast_dynamic_shape", since="1.6")
def broadcast_dynamic_shape(shape_x: TensorLike, shape_y: TensorLike) -> Tensor:
    """The shape that two shapes, given as tensors, broadcast to.

    >>> print(tf.broadcast_dynamic_shape([2, 1], [3]))
    tf.Tensor([2 3], shape=(2,), dtype=int32)
    """
    return apply(BROADCAST_ARGS, *(convert_to_tensor(x, dtype_hint=dtypes.int32) for x in (shape_x, shape_y)))
