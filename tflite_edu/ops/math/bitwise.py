"""The bits of integers, and of other numbers."""

from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.dispatch.overloads import overloadable
from tflite_edu.core.errors import Refusal
from tflite_edu.core.exports import export
from tflite_edu.core.primitives.op import Op, Role, from_attr
from tflite_edu.core.values import dims, dtypes
from tflite_edu.core.values.dims import Dims
from tflite_edu.core.values.dtypes import INTEGERS, NUMBERS, DType, DTypeLike
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.locale import tr
from tflite_edu.ops.common.elementwise import binary, unary

BITWISE_AND = binary("BitwiseAnd", "bitwise_and", INTEGERS)


@export("bitwise.bitwise_and")
def bitwise_and(x: TensorLike, y: TensorLike, name: Name = None) -> Tensor:
    """Keep the bits that are set in both, as `x & y` does for integers.

    >>> print(tf.bitwise.bitwise_and(0b1100, 0b1010))
    tf.Tensor(8, shape=(), dtype=int32)
    """
    return apply(BITWISE_AND, x, y, name=name)


BITWISE_OR = binary("BitwiseOr", "bitwise_or", INTEGERS)


@export("bitwise.bitwise_or")
def bitwise_or(x: TensorLike, y: TensorLike, name: Name = None) -> Tensor:
    """Keep the bits that are set in either, as Python's bar operator does for integers.

    >>> print(tf.bitwise.bitwise_or(0b1100, 0b1010))
    tf.Tensor(14, shape=(), dtype=int32)
    """
    return apply(BITWISE_OR, x, y, name=name)


BITWISE_XOR = binary("BitwiseXor", "bitwise_xor", INTEGERS)


@export("bitwise.bitwise_xor")
def bitwise_xor(x: TensorLike, y: TensorLike, name: Name = None) -> Tensor:
    """Keep the bits that are set in exactly one, as `x ^ y` does for integers.

    >>> print(tf.bitwise.bitwise_xor(0b1100, 0b1010))
    tf.Tensor(6, shape=(), dtype=int32)
    """
    return apply(BITWISE_XOR, x, y, name=name)


INVERT = unary("Invert", "invert", INTEGERS)


@export("bitwise.invert")
def invert(x: TensorLike, name: Name = None) -> Tensor:
    """Flip every bit, as `~x` does for integers.

    >>> print(tf.bitwise.invert(tf.constant([0, 5], tf.uint8)))
    tf.Tensor([255 250], shape=(2,), dtype=uint8)
    """
    return apply(INVERT, x, name=name)


def _within_width(xp: ArrayModule, places: Array) -> Array:
    """C leaves a negative or too long shift undefined. TensorFlow takes the nearest one that is defined."""
    return xp.minimum(xp.maximum(places, 0), 8 * places.dtype.itemsize - 1)


LEFT_SHIFT = binary("LeftShift", lambda xp, x, y: x << _within_width(xp, y), INTEGERS)


@export("bitwise.left_shift")
def left_shift(x: TensorLike, y: TensorLike, name: Name = None) -> Tensor:
    """Move the bits `y` places to the left. Each place doubles the number. Tensors have no `<<`.

    >>> print(tf.bitwise.left_shift(3, [0, 1, 4]))
    tf.Tensor([ 3  6 48], shape=(3,), dtype=int32)
    """
    return apply(LEFT_SHIFT, x, y, name=name)


RIGHT_SHIFT = binary("RightShift", lambda xp, x, y: x >> _within_width(xp, y), INTEGERS)


@export("bitwise.right_shift")
def right_shift(x: TensorLike, y: TensorLike, name: Name = None) -> Tensor:
    """Move the bits `y` places to the right. Each place halves the number, and rounds down.

    >>> print(tf.bitwise.right_shift([7, -7], 1))
    tf.Tensor([ 3 -4], shape=(2,), dtype=int32)
    """
    return apply(RIGHT_SHIFT, x, y, name=name)


def _bitcast_shape(x: Dims, dtype: DType, _source: DType) -> Dims:
    """A narrower dtype adds a last axis, for the parts of each element. A wider one uses that axis up."""
    if x is None or dtype.size == _source.size:
        return x
    if dtype.size < _source.size:
        return (*x, _source.size // dtype.size)
    parts = dtype.size // _source.size
    if not x or x[-1] not in (parts, None):
        raise Refusal(
            f"Cannot bitcast from {_source.name} to {dtype.name}",
            tr(
                "One {} needs {} elements, so the last size must be {}. The shape is {}.",
                dtype.name,
                parts,
                parts,
                dims.show(x),
            ),
        )
    return x[:-1]


def _bitcast(xp: ArrayModule, x: Array, dtype: DType, _source: DType) -> Array:
    return x.copy().reshape(-1).view(dtype._numpy).reshape(_bitcast_shape(x.shape, dtype, _source))


# The input is not DATA, because a kernel gets DATA of 16-bit floats as float32, which has other bits.
BITCAST = Op(
    "Bitcast",
    _bitcast,
    {"input": Role(NUMBERS)},
    shape=_bitcast_shape,
    result=from_attr,
)


@export("bitcast")
@overloadable
def bitcast(input: TensorLike, type: DTypeLike, name: Name = None) -> Tensor:
    """Read the same bits as another dtype. `tf.cast` keeps the value instead, and changes the bits.

    >>> print(tf.bitcast(1.0, tf.uint8))
    tf.Tensor([  0   0 128  63], shape=(4,), dtype=uint8)
    """
    x = convert_to_tensor(input, name="input")
    return apply(BITCAST, x, name=name, dtype=dtypes.one_of(type, NUMBERS, "type"), _source=x.dtype)
