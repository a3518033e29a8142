"""A quicker way to the dispatcher's result, for the usual call: an eager op on the CPU, with no effects.

Nothing here adds to the rule, and a test compares the two. A reader can skip this file.
"""

import contextvars
from functools import lru_cache
from typing import Any

import numpy as np
from numpy import asarray, ndarray

from tflite_edu.core.context import state
from tflite_edu.core.devices import machine
from tflite_edu.core.primitives.events import Event, announce
from tflite_edu.core.primitives.kernels import check_shapes, read_setting
from tflite_edu.core.primitives.op import DATA, Attrs, Op, Role
from tflite_edu.core.values import conversion
from tflite_edu.core.values.composite import CompositeTensor
from tflite_edu.core.values.dtypes import NARROW_FLOATS, DType
from tflite_edu.core.values.operators import Operand
from tflite_edu.core.values.tensor import EagerTensor, TensorLike

# NumPy keeps its warnings' settings in a context variable. A ready-made context costs a tenth of `errstate`.
_QUIET = contextvars.Context()
_QUIET.run(np.seterr, all="ignore")


def execute(op: Op, inputs: list[TensorLike], attrs: Attrs) -> EagerTensor | None:
    """None if the call is not the usual kind, or if it fails. The plain rule then takes over.

    What it converts on the way it replaces in `inputs`, so that no variable is read twice.
    """
    if op.stateful or op.remembers or state.graphs or state.device or not state.runtime.release.eager:
        return None
    if machine.default_gpu is not None or machine.gpu_count:
        return None

    values: list[Any] = []
    dtype = None
    for role in op.fixed_roles or op.roles(len(inputs)):
        x = inputs[len(values)]
        if role is DATA and type(x) is EagerTensor and (dtype is None or x.dtype is dtype):
            dtype = x.dtype
            values.append(x._value)
            continue
        if type(x) is not EagerTensor:
            if role.ranks and (numbers := _python_setting(x, role)) is not None:
                inputs[len(values)] = numbers
                values.append(numbers)
                continue
            if type(x := _converted(x, role, dtype)) is not EagerTensor:
                return None
            inputs[len(values)] = x
        if role.dtypes is None and (dtype is None or x.dtype is dtype):
            dtype = x.dtype
        elif role.dtypes is None or x.dtype not in role.dtypes:
            return None
        if not role.ranks:
            values.append(x._value)
        elif x._value.ndim in role.ranks:
            values.append(read_setting(x._value, role, ""))
        else:
            return None

    if dtype is not None and (dtype not in op.dtypes or dtype in NARROW_FLOATS):
        return None
    result: Any = dtype if op.result is None else op.result_dtype(dtype, attrs)
    if type(result) is list:
        return None
    try:
        if not op.checks_itself:
            check_shapes(op, values, attrs)
        if op.raw:
            value = op.kernel(*values, **attrs)
        else:
            run = _QUIET.copy().run
            value = run(op.kernel, np, *values, **attrs) if attrs else run(op.kernel, np, *values)
            if type(value) is not ndarray or value.dtype is not result._numpy:
                value = _QUIET.copy().run(asarray, value, result._numpy)
    except Exception:
        return None
    output = EagerTensor(value, result)
    if state.listeners:
        announce(Event(op, inputs, [output], attrs))
    return output


@lru_cache(256, typed=True)
def _number(value: float, dtype: DType) -> ndarray:
    """Not for zeros, since 0.0 and -0.0 would share an entry."""
    return conversion.to_array(value, dtype, True)


def _converted(value: TensorLike, role: Role, dtype: DType | None) -> Any:
    """The tensor for a variable, or for a Python number beside a tensor, as in x * 2."""
    if type(value) in (int, float) and dtype is not None and role.dtypes is None:
        return EagerTensor(_number(value, dtype) if value else conversion.to_array(value, dtype, True), dtype)
    return (
        value._as_tensor() if isinstance(value, Operand) and not isinstance(value, CompositeTensor) else None
    )


def _python_setting(value: Any, role: Role) -> int | list[int] | None:
    """Python ints need not go through a tensor on their way to the kernel."""
    if role.dtypes is None:
        return None
    if type(value) is int and 0 in role.ranks:
        return [value] if 1 in role.ranks else value
    if type(value) in (list, tuple) and 1 in role.ranks and set(map(type, value)) <= {int}:
        return list(value)
    return None
