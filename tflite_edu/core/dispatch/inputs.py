"""The rule for an op's inputs: each becomes a tensor, and those that carry data must share one dtype.

Nothing is ever promoted. A Python number takes the dtype of the tensors beside it, if it fits.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from tflite_edu.core.dispatch.converting import convert_to_tensor, from_array
from tflite_edu.core.primitives import input_errors
from tflite_edu.core.primitives.kernels import read_setting
from tflite_edu.core.primitives.op import Op
from tflite_edu.core.values import conversion, dtypes
from tflite_edu.core.values.dtypes import DType
from tflite_edu.core.values.operators import Operand
from tflite_edu.core.values.tensor import EagerTensor, Name, Tensor, TensorLike

KernelInputs = tuple[list[Any], list[Any], DType | None]


def checked_inputs(op: Op, inputs: Sequence[TensorLike], eager: bool) -> tuple[list[Any], DType | None]:
    """The inputs as tensors, and the one dtype that the op computes in."""
    count = len(inputs)
    tensors, dtype = [], None
    for index, (value, role) in enumerate(zip(inputs, op.roles(count))):
        if isinstance(value, Operand):
            tensor = value._as_tensor()
        elif role.dtypes is not None:
            tensor = _as_indices(value, role.dtypes, eager, _name(op, count, index, eager))
        else:
            # In a graph the first input decides the dtype, even if it is only a Python number.
            wanted = dtype or (_first_tensors_dtype(op, inputs) if eager or role.many else None)
            tensor = convert_to_tensor(value, wanted, name=_name(op, count, index, eager))
        if eager and not isinstance(tensor, EagerTensor):
            raise input_errors.out_of_scope(tensor)

        if role.dtypes is not None:
            if tensor.dtype not in role.dtypes:
                raise input_errors.not_allowed(op, count, index, tensor.dtype, eager)
        elif dtype is None:
            dtype = tensor.dtype
        elif tensor.dtype is not dtype:
            raise input_errors.differs(op, count, index, tensor.dtype, dtype, eager)
        tensors.append(tensor)

    if dtype is not None and dtype not in op.dtypes and (eager or dtype not in op.also_admits):
        raise input_errors.not_allowed(op, count, None, dtype, eager)
    return tensors, dtype


def kernel_inputs(op: Op, inputs: Sequence[TensorLike]) -> KernelInputs:
    """The inputs as eager tensors, what the kernel gets for each of them, and the op's dtype."""
    tensors, dtype = checked_inputs(op, inputs, eager=True)
    values = [tensor._value for tensor in tensors]
    for index, role in enumerate(op.roles(len(values))):
        if role.ranks:
            values[index] = read_setting(values[index], role, op.input_names(len(values))[index])
    return tensors, values, dtype


def _first_tensors_dtype(op: Op, inputs: Sequence[TensorLike]) -> DType | None:
    for role, value in zip(op.roles(len(inputs)), inputs):
        if role.dtypes is None and isinstance(value, Operand):
            return value.dtype.base_dtype
    return None


def _as_indices(value: TensorLike, allowed: dtypes.DTypes, eager: bool, name: Name) -> Tensor:
    """Convert an input that has dtypes of its own, such as an axis or a condition."""
    if hasattr(value, "dtype") or dtypes.int32 not in allowed or conversion.holds_tensor(value):
        return convert_to_tensor(value, name=name)
    array = conversion.to_array(value, None, eager)
    if not array.size:
        array = array.astype(np.int32)  # Here [] is no list of floats.
    # An axis or a shape is read on the CPU, so it is not sent to a GPU first.
    return EagerTensor(array, dtypes.of_array(array)) if eager else from_array(array, name)


def _name(op: Op, count: int, index: int, eager: bool) -> Name:
    """For the Const node that a value becomes."""
    if eager:
        return None
    name = op.input_names(count)[index]
    return f"{name}_{index}" if op.inputs[name].many else name
