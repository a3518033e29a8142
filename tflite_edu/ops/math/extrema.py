"""Where the largest or the smallest element is."""

from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.errors import Refusal, renamed
from tflite_edu.core.exports import export
from tflite_edu.core.primitives.op import DATA, INT, Op, from_attr
from tflite_edu.core.values import dims, dtypes
from tflite_edu.core.values.dims import Dims, Size
from tflite_edu.core.values.dtypes import BOOL, INDICES, REALS, DType, DTypeLike
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.locale import tr
from tflite_edu.ops.common.choosing import extreme


def _position_shape(x: Dims, axis: Size, dtype: DType) -> Dims:
    """The input's shape without `axis`."""
    if x is None or axis is None:
        return dims.unknown(len(x) - 1) if x else None
    axis = dims.axis_of(axis, len(x))
    return x[:axis] + x[axis + 1 :]


def _position_of(type: str, method: str, sign: int) -> Op:
    def kernel(xp: ArrayModule, x: Array, axis: int, dtype: DType) -> Array:
        if not x.shape[axis]:
            raise Refusal(
                f"Reduction axis {axis} is empty in shape {dims.show(x.shape)}", tr("Nothing can win.")
            )
        if x.dtype.kind == "f":  # In NumPy a NaN always wins; in TensorFlow it never does.
            x = xp.where(xp.isnan(x), extreme(x.dtype, sign), x)
        return getattr(x, method)(axis=axis)

    return Op(type, kernel, {"input": DATA, "dimension": INT}, REALS | BOOL, _position_shape, from_attr)


_POSITIONS = INDICES | {dtypes.int16, dtypes.uint16}


ARG_MAX = _position_of("ArgMax", "argmax", -1)


@export("argmax", "math.argmax", v1=[])
def argmax(
    input: TensorLike, axis: TensorLike = None, output_type: DTypeLike = dtypes.int64, name: Name = None
) -> Tensor:
    """Where the first largest element is along an axis. The default is axis 0, not the whole tensor.

    >>> print(tf.argmax([[1, 9, 4], [8, 2, 3]], axis=1))
    tf.Tensor([1 0], shape=(2,), dtype=int64)
    """
    dtype = dtypes.one_of(output_type, _POSITIONS, "output_type")
    return apply(ARG_MAX, input, 0 if axis is None else axis, name=name, dtype=dtype)


@export(v1=["arg_max", "argmax", "math.argmax"])
def argmax_v1(
    input: TensorLike,
    axis: TensorLike = None,
    name: Name = None,
    dimension: TensorLike = None,
    output_type: DTypeLike = dtypes.int64,
) -> Tensor:
    """1.x's `argmax`."""
    return argmax(input, renamed(axis=axis, dimension=dimension), output_type, name)


ARG_MIN = _position_of("ArgMin", "argmin", 1)


@export("argmin", "math.argmin", v1=[])
def argmin(
    input: TensorLike, axis: TensorLike = None, output_type: DTypeLike = dtypes.int64, name: Name = None
) -> Tensor:
    """Where the first smallest element is along an axis. The default is axis 0, not the whole tensor.

    >>> print(tf.argmin([[1, 9, 4], [8, 2, 3]], axis=1))
    tf.Tensor([0 1], shape=(2,), dtype=int64)
    """
    dtype = dtypes.one_of(output_type, _POSITIONS, "output_type")
    return apply(ARG_MIN, input, 0 if axis is None else axis, name=name, dtype=dtype)


@export(v1=["arg_min", "argmin", "math.argmin"])
def argmin_v1(
    input: TensorLike,
    axis: TensorLike = None,
    name: Name = None,
    dimension: TensorLike = None,
    output_type: DTypeLike = dtypes.int64,
) -> Tensor:
    """1.x's `argmin`."""
    return argmin(input, renamed(axis=axis, dimension=dimension), output_type, name)
