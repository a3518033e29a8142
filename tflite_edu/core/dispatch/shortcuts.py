"""A quicker way to what `inputs.kernel_inputs` gives, for the calls that need no converting.

Nothing here adds to the rule, and a test compares the two. A reader can skip this file.
"""

from collections.abc import Sequence
from typing import Any

from tflite_edu.core.dispatch.inputs import KernelInputs
from tflite_edu.core.primitives.op import Op, Role
from tflite_edu.core.values import conversion
from tflite_edu.core.values.tensor import EagerTensor, TensorLike


def kernel_inputs(op: Op, inputs: Sequence[TensorLike]) -> KernelInputs | None:
    """None, unless the inputs are eager tensors of the right dtypes, Python numbers, or settings of ints."""
    tensors, values, dtype = list(inputs), [], None
    for index, role in enumerate(op.fixed_roles or op.roles(len(inputs))):
        x = inputs[index]
        if role.ranks:
            if (numbers := _python_setting(x, role)) is None:
                return None
            tensors[index] = numbers
            values.append(numbers)
            continue
        if type(x) is not EagerTensor:
            if type(x) not in (int, float) or dtype is None or role.dtypes is not None:
                return None
            x = tensors[index] = EagerTensor(conversion.to_array(x, dtype, True), dtype)  # As in x * 2.
        elif role.dtypes is not None:
            if x.dtype not in role.dtypes:
                return None
        elif dtype is None:
            dtype = x.dtype
        elif x.dtype is not dtype:
            return None
        values.append(x._value)
    return (tensors, values, dtype) if dtype in op.dtypes else None


def _python_setting(value: Any, role: Role) -> int | list[int] | None:
    """Python ints need not go through a tensor on their way to the kernel."""
    if role.dtypes is None:
        return None
    if type(value) is int and 0 in role.ranks:
        return [value] if 1 in role.ranks else value
    if type(value) in (list, tuple) and 1 in role.ranks and all(type(each) is int for each in value):
        return list(value)
    return None
