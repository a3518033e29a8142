"""A quicker way to what `inputs.kernel_inputs` gives, for the calls that need no converting.

Nothing here adds to the rule, and a test compares the two. A reader can skip this file.
"""

from typing import Any

from tflite_edu.core.dispatch.inputs import KernelInputs
from tflite_edu.core.primitives.kernels import read_setting
from tflite_edu.core.primitives.op import Op, Role
from tflite_edu.core.values import conversion
from tflite_edu.core.values.operators import Operand
from tflite_edu.core.values.tensor import EagerTensor, TensorLike


def kernel_inputs(op: Op, inputs: list[TensorLike]) -> KernelInputs | None:
    """None, unless the inputs are tensors or variables of the right dtypes, or plain Python numbers.

    What it converts on the way it replaces in `inputs`, so that no variable is read twice.
    """
    values, dtype = [], None
    for index, role in enumerate(op.fixed_roles or op.roles(len(inputs))):
        x = inputs[index]
        if type(x) is not EagerTensor:
            if role.ranks and (numbers := _python_setting(x, role)) is not None:
                inputs[index] = numbers
                values.append(numbers)
                continue
            if type(x) in (int, float) and dtype is not None and role.dtypes is None:  # As in x * 2.
                x = inputs[index] = EagerTensor(conversion.to_array(x, dtype, True), dtype)
            elif isinstance(x, Operand):
                x = inputs[index] = x._as_tensor()
            if type(x) is not EagerTensor:
                return None
        if role.dtypes is not None:
            if x.dtype not in role.dtypes:
                return None
        elif dtype is None:
            dtype = x.dtype
        elif x.dtype is not dtype:
            return None
        if role.ranks and x._value.ndim not in role.ranks:
            return None
        values.append(read_setting(x._value, role, "") if role.ranks else x._value)
    return (inputs, values, dtype) if dtype is None or dtype in op.dtypes else None


def _python_setting(value: Any, role: Role) -> int | list[int] | None:
    """Python ints need not go through a tensor on their way to the kernel."""
    if role.dtypes is None:
        return None
    if type(value) is int and 0 in role.ranks:
        return [value] if 1 in role.ranks else value
    if type(value) in (list, tuple) and 1 in role.ranks and all(type(each) is int for each in value):
        return list(value)
    return None
