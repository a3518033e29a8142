"""Checks of dtypes. A dtype is always known, so these never wait for a graph to run."""

from typing import Any

from tflite_edu.core.exports import export
from tflite_edu.core.values import dtypes
from tflite_edu.core.values.dtypes import DTypeLike
from tflite_edu.core.values.tensor import Name, TensorLike
from tflite_edu.library.debugging.checking import Check, as_checked, label, prefix
from tflite_edu.locale import tr
from tflite_edu.ops.control.ordering import no_op


@export("debugging.assert_type", v1=[])
def assert_type(tensor: TensorLike, tf_type: DTypeLike, message: Any = None, name: Name = None) -> None:
    """Fail with `TypeError` unless the tensor has this dtype.

    >>> tf.debugging.assert_type([1.0, 2.0], tf.float32)
    """
    x, wanted = as_checked(tensor), dtypes.base(tf_type)
    if x.dtype is not wanted:
        raise TypeError(
            f"{prefix(message)}Tensor {label(x)} must be of type {wanted!r}; got {x.dtype!r}\n"
            + tr("Convert it with tf.cast(tensor, {!r}).", wanted)
        )


@export(v1=["assert_type", "debugging.assert_type"])
def assert_type_v1(tensor: TensorLike, tf_type: DTypeLike, message: Any = None, name: Name = None) -> Check:
    """1.x's `assert_type`, which gives a node that does nothing."""
    assert_type(tensor, tf_type, message)
    return no_op(f"{name or 'assert_type'}/statically_determined_correct_type")


@export("debugging.assert_integer", v1=[])
def assert_integer(x: TensorLike, message: Any = None, name: Name = None) -> None:
    """Fail with `TypeError` unless the dtype is one of the integers. A float fails, even if it is whole.

    >>> tf.debugging.assert_integer([1, 2])
    """
    x = as_checked(x)
    if not x.dtype.is_integer:
        raise TypeError(
            f'{prefix(message)}Expected "x" to be integer type.  Found: {label(x)} of dtype '
            f"{x.dtype}\n" + tr("Convert it with tf.cast(..., tf.int32), which drops any fraction.")
        )


@export(v1=["assert_integer", "debugging.assert_integer"])
def assert_integer_v1(x: TensorLike, message: Any = None, name: Name = None) -> Check:
    """1.x's `assert_integer`, which gives a node that does nothing."""
    assert_integer(x, message)
    return no_op(f"{name or 'assert_integer'}/statically_determined_was_integer")
