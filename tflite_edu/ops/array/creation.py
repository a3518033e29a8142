"""Making tensors: constants, placeholders, and tensors filled with one value."""

import math
from typing import Any

import numpy as np

from tflite_edu.core.context import executing_eagerly
from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.dispatch.converting import convert_to_tensor, from_array
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.dispatch.overloads import overloadable
from tflite_edu.core.dispatch.placeholders import add_placeholder
from tflite_edu.core.errors import unsupported
from tflite_edu.core.exports import export
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.primitives.op import DATA, INT_OR_INTS, NO_GRADIENT, Op, from_attr, passed_through
from tflite_edu.core.values import conversion, dims, dtypes
from tflite_edu.core.values.dims import Dims, Size
from tflite_edu.core.values.dtypes import DType, DTypeLike
from tflite_edu.core.values.operators import Operand
from tflite_edu.core.values.shapes import ShapeLike, TensorShape, as_dims
from tflite_edu.core.values.tensor import EagerTensor, Name, SymbolicTensor, Tensor, TensorLike
from tflite_edu.locale import N_, tr
from tflite_edu.ops.math import reductions

_LARGEST_CONSTANT = 1000  # Elements. As in TensorFlow, a bigger block of one value is a Fill op.


@export("constant", v1=[], shape="The shape of the value, or `shape` if that is given.")
def constant(
    value: Any, dtype: DTypeLike | None = None, shape: ShapeLike = None, name: Name = "Const"
) -> Tensor:
    """Make a tensor of Python or NumPy data. With `shape`, the data is reshaped, or one value fills it.

    >>> print(tf.constant([1, 2, 3, 4], tf.float32, shape=[2, 2]))
    tf.Tensor(
    [[1. 2.]
     [3. 4.]], shape=(2, 2), dtype=float32)
    """
    is_one_already = isinstance(value, EagerTensor) and dtype in (None, value.dtype)
    if is_one_already and shape is None and executing_eagerly():
        return value
    array = _constant_data(value, dtype)
    if shape is None:
        return from_array(array, name)
    wanted = full_shape(shape)
    if array.size not in (1, math.prod(wanted)):
        raise TypeError(
            f"Expected Tensor's shape: {wanted}, but got {array.shape}.\n"
            + tr(
                "That shape holds {} elements, not {}. Give that many, or just one.",
                math.prod(wanted),
                array.size,
            )
        )
    if array.size == 1 and math.prod(wanted) > _LARGEST_CONSTANT:
        return fill(wanted, array.reshape(()), name)
    return from_array(np.resize(array, wanted), name)


@export(v1=["constant"])
def constant_v1(
    value: Any,
    dtype: DTypeLike | None = None,
    shape: ShapeLike = None,
    name: Name = "Const",
    verify_shape: bool = False,
) -> Tensor:
    """1.x's `constant`. In a graph, the last value is repeated if there are too few for the shape."""
    if shape is None or executing_eagerly():
        return constant(value, dtype, shape, name)
    array, wanted = _constant_data(value, dtype), full_shape(shape)
    if verify_shape and array.shape != wanted:
        raise TypeError(
            f"Expected Tensor's shape: {wanted}, got {array.shape}.\n" + tr("verify_shape allows no other.")
        )
    if (missing := math.prod(wanted) - array.size) < 0:
        raise ValueError(
            f"Too many elements provided. Needed at most {math.prod(wanted)}, but received "
            f"{array.size}\n" + tr("The shape {} cannot hold them all.", wanted)
        )
    if array.size > 1:
        array = np.append(array, array.ravel()[-1:].repeat(missing))
    return constant(array if array.size else blank(dtypes.of_array(array), 0), None, wanted, name)


def _constant_data(value: Any, dtype: DTypeLike | None) -> np.ndarray:
    dtype = None if dtype is None else dtypes.base(dtype)
    if isinstance(value, SymbolicTensor):
        raise TypeError(
            "Expected any non-tensor type, but got a tensor instead.\n"
            + tr("{} is a tensor already. Use it as it is, or tf.identity for a copy.", value.name)
        )
    if isinstance(value, Operand) and dtype not in (None, value.dtype):
        raise TypeError(
            f"Expected tensor with dtype {dtype!r}, but got dtype {value.dtype!r}.\n" + tr("Use tf.cast.")
        )
    return conversion.to_array(value, dtype, executing_eagerly())


def full_shape(shape: ShapeLike) -> tuple[int, ...]:
    static = TensorShape(shape)
    static.assert_is_fully_defined()
    return tuple(static.as_list())


@export(
    v1=["placeholder"],
    instead=N_("In 2.x a function's argument takes its place."),
    shape="The static shape is the one given. `None` leaves a size, or the whole shape, open.",
)
def placeholder(dtype: DTypeLike, shape: ShapeLike = None, name: Name = None) -> Tensor:
    """Add an input to a graph. Its value is fed to each run; None in `shape` lets that size vary.

    >>> with tf.Graph().as_default():
    ...     print(tf.compat.v1.placeholder(tf.float32, [None, 3]))
    Tensor("Placeholder:0", shape=(None, 3), dtype=float32)
    """
    if executing_eagerly():
        raise RuntimeError(
            "tf.placeholder() is not compatible with eager execution.\n"
            + tr(
                "A placeholder belongs to a graph. Call tf.compat.v1.disable_v2_behavior() first, or "
                "make it inside `with tf.Graph().as_default():`. In 2.x style, a function's argument "
                "takes its place."
            )
        )
    return add_placeholder(dtypes.base(dtype), as_dims(shape), name)


def _default_shape(value: Dims, shape: Dims) -> Dims:
    """The static shape is the one given, which the default value must fit."""
    dims.merge(value, shape, tr("The default value has shape {}, which must fit `shape`.", dims.show(value)))
    return shape


WITH_DEFAULT = Op(
    "PlaceholderWithDefault",
    lambda xp, value, shape: value,
    {"input": DATA},
    shape=_default_shape,
    gradient=[passed_through],
    stateful=True,  # Its value must not be taken as known in advance, since it may be fed.
)


@export(v1=["placeholder_with_default"])
def placeholder_with_default(input: TensorLike, shape: ShapeLike, name: Name = None) -> Tensor:
    """A placeholder that has a value of its own for the runs in which it is not fed.

    >>> print(tf.compat.v1.placeholder_with_default([1, 2], shape=[None]))
    tf.Tensor([1 2], shape=(2,), dtype=int32)
    """
    return apply(WITH_DEFAULT, input, name=name, shape=as_dims(shape))


def _fill_shape(sizes: list[Size] | None, value: Dims) -> Dims:
    """The result has the shape that is asked for, as far as that is known."""
    dims.with_rank(value, 0, "value", f"value must be a scalar, got shape {dims.show(value)}")
    return dims.sizes(sizes)


def _fill(xp: ArrayModule, sizes: list[int], value: Array) -> Array:
    filled = xp.empty(sizes, value.dtype)
    filled[...] = value
    return filled


FILL = Op(
    "Fill",
    _fill,
    {"dims": INT_OR_INTS, "value": DATA},
    shape=_fill_shape,
    gradient=[None, lambda g, y, sizes, value: reductions.reduce_sum(g)],
    moves_only=True,
)


@export("fill")
@overloadable
def fill(dims: TensorLike, value: TensorLike, name: Name = None, layout: object = None) -> Tensor:
    """Repeat one value to fill a shape, which may itself be a tensor.

    >>> print(tf.fill([2, 3], 7))
    tf.Tensor(
    [[7 7 7]
     [7 7 7]], shape=(2, 3), dtype=int32)
    """
    unsupported("tf.fill", layout=layout)
    return apply(FILL, dims, value, name=name)


def blank(dtype: DType, number: int) -> np.ndarray:
    """Zero or one in a dtype. The zero of strings is the empty one."""
    if dtype is dtypes.string and number:
        raise TypeError("Cannot convert 1 to a tensor of dtype string\n" + tr("Use tf.fill(shape, '1')."))
    return np.array(b"" if dtype is dtypes.string else number, dtype._numpy)


def as_padding(value: TensorLike, dtype: DType) -> TensorLike:
    """The default padding is Python's 0. Booleans and strings have a zero of their own."""
    return blank(dtype, 0) if type(value) is int and value == 0 else value


def _filled(shape: TensorLike, dtype: DTypeLike, number: int, name: str) -> Tensor:
    with op_scope(name, name, shape) as scope:
        value = blank(dtypes.base(dtype), number)
        plain: Any = shape._dims if isinstance(shape, TensorShape) else shape
        if isinstance(plain, list | tuple) and all(type(size) is int and size >= 0 for size in plain):
            if math.prod(plain) <= _LARGEST_CONSTANT and len(plain) <= conversion.MAX_RANK:
                return from_array(np.full(plain, value, value.dtype), scope)
        elif not isinstance(shape, Operand):
            shape = convert_to_tensor(shape, dtypes.int32, name="shape")
        return fill(shape, value, scope)


@export("zeros", shape=_fill_shape)
@overloadable
def zeros(
    shape: TensorLike, dtype: DTypeLike = dtypes.float32, name: Name = None, layout: object = None
) -> Tensor:
    """A tensor of zeros.

    >>> print(tf.zeros([2, 3]))
    tf.Tensor(
    [[0. 0. 0.]
     [0. 0. 0.]], shape=(2, 3), dtype=float32)
    """
    unsupported("tf.zeros", layout=layout)
    return _filled(shape, dtype, 0, name or "zeros")


@export("ones", shape=_fill_shape)
@overloadable
def ones(
    shape: TensorLike, dtype: DTypeLike = dtypes.float32, name: Name = None, layout: object = None
) -> Tensor:
    """A tensor of ones.

    >>> print(tf.ones([3], tf.int32))
    tf.Tensor([1 1 1], shape=(3,), dtype=int32)
    """
    unsupported("tf.ones", layout=layout)
    return _filled(shape, dtype, 1, name or "ones")


def _filled_like(type: str, number: int) -> Op:
    def kernel(xp: ArrayModule, x: Array, dtype: DType) -> Array:
        return xp.full(x.shape, blank(dtype, number).item(), dtype._numpy)

    return Op(type, kernel, result=from_attr, gradient=NO_GRADIENT, checks_itself=True, moves_only=True)


def _like(op: Op, x: TensorLike, dtype: DTypeLike | None, name: str) -> Tensor:
    with op_scope(name, name, x) as scope:
        x = convert_to_tensor(x, name="tensor")
        dtype = dtypes.base(dtype or x.dtype)
        if dims.is_full(x._dims) and not executing_eagerly():  # Then `x` need not even be computed.
            return _filled(x._dims, dtype, int(op is ONES_LIKE), scope)
        return apply(op, x, name=scope, dtype=dtype)


ZEROS_LIKE = _filled_like("ZerosLike", 0)


@export("zeros_like", v1=[])
@overloadable
def zeros_like(
    input: TensorLike, dtype: DTypeLike | None = None, name: Name = None, layout: object = None
) -> Tensor:
    """Zeros, in the shape and dtype of another tensor.

    >>> print(tf.zeros_like([[1, 2, 3]]))
    tf.Tensor([[0 0 0]], shape=(1, 3), dtype=int32)
    """
    unsupported("tf.zeros_like", layout=layout)
    return _like(ZEROS_LIKE, input, dtype, name or "zeros_like")


@export(v1=["zeros_like"])
def zeros_like_v1(
    tensor: TensorLike, dtype: DTypeLike | None = None, name: Name = None, optimize: bool = True
) -> Tensor:
    """1.x's `zeros_like`. `optimize` changes no result."""
    return zeros_like(tensor, dtype, name)


ONES_LIKE = _filled_like("OnesLike", 1)


@export("ones_like", v1=[])
@overloadable
def ones_like(
    input: TensorLike, dtype: DTypeLike | None = None, name: Name = None, layout: object = None
) -> Tensor:
    """Ones, in the shape and dtype of another tensor.

    >>> print(tf.ones_like([0.5, 2.5]))
    tf.Tensor([1. 1.], shape=(2,), dtype=float32)
    """
    unsupported("tf.ones_like", layout=layout)
    return _like(ONES_LIKE, input, dtype, name or "ones_like")


@export(v1=["ones_like"])
def ones_like_v1(
    tensor: TensorLike, dtype: DTypeLike | None = None, name: Name = None, optimize: bool = True
) -> Tensor:
    """1.x's `ones_like`. `optimize` changes no result."""
    return ones_like(tensor, dtype, name)
