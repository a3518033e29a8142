"""The reductions that are composed of others."""

from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.dispatch.overloads import overloadable
from tflite_edu.core.errors import renamed
from tflite_edu.core.exports import export
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.values import dims, dtypes
from tflite_edu.core.values.dtypes import DTypeLike
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.locale import tr
from tflite_edu.ops.array import creation, measuring, reshaping, selection
from tflite_edu.ops.common.gradient_tools import reshape_like
from tflite_edu.ops.common.shape_rules import reduced_shape
from tflite_edu.ops.control import custom_gradients
from tflite_edu.ops.math import arithmetic, casting, complex_numbers, elementary, logic, reductions


@export("reduce_logsumexp", "math.reduce_logsumexp", v1=[], shape=reduced_shape)
def reduce_logsumexp(
    input_tensor: TensorLike, axis: TensorLike = None, keepdims: bool = False, name: Name = None
) -> Tensor:
    """`log(reduce_sum(exp(x)))`, computed so that large elements do not overflow.

    >>> print(tf.reduce_logsumexp([1000.0, 1000.0]))
    tf.Tensor(1000.6932, shape=(), dtype=float32)
    """
    with op_scope(name, "ReduceLogSumExp", input_tensor) as name:
        x = convert_to_tensor(input_tensor)
        peak = reductions.reduce_max(x, axis, keepdims=True)
        shift = custom_gradients.stop_gradient(selection.where(logic.is_finite(peak), peak, 0))
        log = elementary.log(reductions.reduce_sum(elementary.exp(x - shift), axis, keepdims))
        return arithmetic.add(log, reshape_like(shift, log), name)


@export(v1=["reduce_logsumexp", "math.reduce_logsumexp"])
def reduce_logsumexp_v1(
    input_tensor: TensorLike,
    axis: TensorLike = None,
    keepdims: bool | None = None,
    name: Name = None,
    reduction_indices: TensorLike = None,
    keep_dims: bool | None = None,
) -> Tensor:
    """1.x's `reduce_logsumexp`."""
    axis = renamed(axis=axis, reduction_indices=reduction_indices)
    return reduce_logsumexp(input_tensor, axis, renamed(keepdims=keepdims, keep_dims=keep_dims), name)


@export("math.reduce_variance", shape=reduced_shape)
@overloadable
def reduce_variance(
    input_tensor: TensorLike, axis: TensorLike = None, keepdims: bool = False, name: Name = None
) -> Tensor:
    """The mean squared distance from the mean. It divides by n, not by n - 1.

    >>> print(tf.math.reduce_variance([1.0, 2.0, 3.0, 4.0]))
    tf.Tensor(1.25, shape=(), dtype=float32)
    """
    with op_scope(name, "reduce_variance", input_tensor) as name:
        x = convert_to_tensor(input_tensor)
        if x.dtype.is_integer:
            raise TypeError(
                f"Input must be either real or complex. Received integer type {x.dtype}.\n"
                + tr("Convert it first, with tf.cast(..., tf.float32).")
            )
        gap = x - reductions.reduce_mean(x, axis, keepdims=True)
        return reductions.reduce_mean(
            complex_numbers.real(gap * complex_numbers.conj(gap)), axis, keepdims, name
        )


@export("math.reduce_std", shape=reduced_shape)
@overloadable
def reduce_std(
    input_tensor: TensorLike, axis: TensorLike = None, keepdims: bool = False, name: Name = None
) -> Tensor:
    """The standard deviation: the square root of `reduce_variance`.

    >>> print(tf.math.reduce_std([1.0, 5.0]))
    tf.Tensor(2.0, shape=(), dtype=float32)
    """
    with op_scope(name, "reduce_std", input_tensor) as name:
        return elementary.sqrt(reduce_variance(input_tensor, axis, keepdims), name)


@export("math.reduce_euclidean_norm", shape=reduced_shape)
def reduce_euclidean_norm(
    input_tensor: TensorLike, axis: TensorLike = None, keepdims: bool = False, name: Name = None
) -> Tensor:
    """The square root of the sum of the squares. For integers it is rounded down.

    >>> print(tf.math.reduce_euclidean_norm([[3.0, 4.0], [5.0, 12.0]], axis=1))
    tf.Tensor([ 5. 13.], shape=(2,), dtype=float32)
    """
    with op_scope(name, "EuclideanNorm", input_tensor) as name:
        x = convert_to_tensor(input_tensor)
        squares = x * complex_numbers.conj(x) if x.dtype.is_complex else arithmetic.square(x)
        total = reductions.reduce_sum(squares, axis, keepdims)
        if x.dtype.is_integer:
            return casting.cast(elementary.sqrt(casting.cast(total, dtypes.float64)), x.dtype, name)
        return elementary.sqrt(total, name)


@export("math.count_nonzero", v1=[], shape=reduced_shape)
def count_nonzero(
    input: TensorLike,
    axis: TensorLike = None,
    keepdims: bool | None = None,
    dtype: DTypeLike = dtypes.int64,
    name: Name = None,
) -> Tensor:
    """Count the elements that are not zero, False or the empty string.

    >>> print(tf.math.count_nonzero([[0, 1, 2], [0, 0, 3]], axis=1))
    tf.Tensor([2 1], shape=(2,), dtype=int64)
    """
    with op_scope(name, "count_nonzero", input):
        x = convert_to_tensor(input, name="input")
        counts = casting.cast(logic.not_equal(x, creation.blank(x.dtype, 0)), dtypes.int64)
        return casting.cast(reductions.reduce_sum(counts, axis, bool(keepdims)), dtype)


@export(v1=["count_nonzero", "math.count_nonzero"])
def count_nonzero_v1(
    input_tensor: TensorLike = None,
    axis: TensorLike = None,
    keepdims: bool | None = None,
    dtype: DTypeLike = dtypes.int64,
    name: Name = None,
    reduction_indices: TensorLike = None,
    keep_dims: bool | None = None,
    input: TensorLike = None,
) -> Tensor:
    """1.x's `count_nonzero`."""
    axis = renamed(axis=axis, reduction_indices=reduction_indices)
    x = renamed(input=input, input_tensor=input_tensor)
    return count_nonzero(x, axis, renamed(keepdims=keepdims, keep_dims=keep_dims), dtype, name)


@export("math.zero_fraction", "nn.zero_fraction", shape=dims.scalar)
def zero_fraction(value: TensorLike, name: Name = None) -> Tensor:
    """The share of the elements that are zero. If there are no elements, it is NaN.

    >>> print(tf.math.zero_fraction([0, 3, 0, 0]))
    tf.Tensor(0.75, shape=(), dtype=float32)
    """
    with op_scope(name, "zero_fraction", value):
        size = measuring.size(value := convert_to_tensor(value, name="value"), dtypes.int64)
        zeros = casting.cast(size - count_nonzero(value), dtypes.float32)
        return reshaping.identity(zeros / casting.cast(size, dtypes.float32), "fraction")
