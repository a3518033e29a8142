"""From a user's value to a tensor: one that holds it, or in a graph, a Const node."""

from typing import Any

import numpy as np

from tflite_edu import ops
from tflite_edu.core import devices
from tflite_edu.core.context import executing_eagerly
from tflite_edu.core.errors import Refusal, out_of_memory, renamed
from tflite_edu.core.exports import export
from tflite_edu.core.graph.building import add_node
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.primitives import input_errors
from tflite_edu.core.primitives.op import Op, from_attr
from tflite_edu.core.values import conversion, dims, dtypes
from tflite_edu.core.values.dtypes import DTypeLike
from tflite_edu.core.values.operators import Operand
from tflite_edu.core.values.tensor import EagerTensor, Name, Tensor, TensorLike


@export("convert_to_tensor", v1=[])
def convert_to_tensor(
    value: Any, dtype: DTypeLike | None = None, dtype_hint: DTypeLike | None = None, name: Name = None
) -> Tensor:
    """Make a tensor of a value, as every op does with its inputs. A tensor stays as it is, and is never cast.

    `dtype_hint` is tried first, and dropped if the value does not fit it.

    >>> print(tf.convert_to_tensor([1, 2], dtype_hint=tf.float64))
    tf.Tensor([1. 2.], shape=(2,), dtype=float64)
    """
    if type(value) is EagerTensor and (dtype is None or dtype is value.dtype):
        return value
    if dtype is not None:
        dtype = dtypes.base(dtype)
    if isinstance(value, Operand):
        tensor = value._as_tensor()
        if dtype is not None and tensor.dtype is not dtype:
            raise input_errors.not_converted(tensor, dtype)
        return tensor
    if isinstance(value, list | tuple) and conversion.holds_tensor(value):
        return ops.pack_nested(value, dtype, name or "packed")
    if dtype is None and dtype_hint is not None:
        try:
            return convert_to_tensor(value, dtype_hint, name=name)
        except (TypeError, ValueError):
            pass
    return from_array(conversion.to_array(value, dtype, executing_eagerly()), name)


@export(v1=["convert_to_tensor"])
def convert_to_tensor_v1(
    value: TensorLike,
    dtype: DTypeLike | None = None,
    name: Name = None,
    preferred_dtype: TensorLike = None,
    dtype_hint: TensorLike = None,
) -> Tensor:
    """1.x's `convert_to_tensor`."""
    hint = renamed(dtype_hint=dtype_hint, preferred_dtype=preferred_dtype)
    return convert_to_tensor(value, dtype, hint, name)


CONST = Op(
    "Const",
    lambda xp, value, dtype: value,
    inputs={},
    shape=lambda value, dtype: value.shape,
    result=from_attr,
    checks_itself=True,
)


def from_array(array: np.ndarray, name: Name = None) -> Tensor:
    """A tensor that holds a NumPy array, which must never be changed afterwards."""
    dtype = dtypes.of_array(array)
    if not executing_eagerly():
        with op_scope(name, CONST.type) as scope:
            return add_node(CONST, [], {"value": array, "dtype": dtype}, None, scope).outputs[0]
    try:
        gpu = devices.current_gpu()
        return EagerTensor(
            array if gpu is None or dtype is dtypes.string else devices.moved(array, gpu), dtype
        )
    except Refusal as refusal:
        raise refusal.while_running("Const") from None
    except MemoryError:
        raise out_of_memory(dims.show(array.shape)).while_running("Const") from None
